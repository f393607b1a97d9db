// Writes each batch of spans as one line of OTLP's JSON, as the Collector's file exporter does.
const fs = require("node:fs");
const { registerInstrumentations } = require("@opentelemetry/instrumentation");
const { AmqplibInstrumentation } = require("@opentelemetry/instrumentation-amqplib");
const { JsonTraceSerializer } = require("@opentelemetry/otlp-transformer");
const { resourceFromAttributes } = require("@opentelemetry/resources");
const { NodeTracerProvider, SimpleSpanProcessor } = require("@opentelemetry/sdk-trace-node");

const exporter = {
  export(spans, done) {
    fs.appendFileSync(process.env.TRACES, `${Buffer.from(JsonTraceSerializer.serializeRequest(spans))}\n`);
    done({ code: 0 });
  },
  async shutdown() {},
};
new NodeTracerProvider({
  resource: resourceFromAttributes({ "service.name": "crm" }),
  spanProcessors: [new SimpleSpanProcessor(exporter)],
}).register();
registerInstrumentations({ instrumentations: [new AmqplibInstrumentation()] });
