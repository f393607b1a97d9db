import { appendFileSync } from "node:fs";
import { Controller, Module } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";
import { EventPattern, Payload, Transport } from "@nestjs/microservices";

@Controller()
class Orders {
  @EventPattern("order.paid")
  paid(@Payload() order) {
    appendFileSync(process.env.LEDGER, `order.paid ${order.orderId}\n`);
  }
}

@Module({ controllers: [Orders] })
class App {}

const options = { urls: [process.env.AMQP_URL], queue: "transport", exchange: "app.events", routingKey: "order.*", wildcards: true };
NestFactory.createMicroservice(App, { transport: Transport.RMQ, options }).then((app) => app.listen());
