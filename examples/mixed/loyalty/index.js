const { appendFile } = require("node:fs/promises");
const amqp = require("amqplib");

const exchange = "app.events";
const queue = "loyalty.events";

async function book(key, order, sign) {
  await appendFile(process.env.LEDGER, `${key} ${order.orderId} ${sign * order.amount}\n`);
}

const handlers = {
  "order.paid": (key, order) => book(key, order, 1),
  "order.refunded": (key, order) => book(key, order, -1),
};

async function main() {
  const connection = await amqp.connect(process.env.AMQP_URL);
  const channel = await connection.createChannel();
  await channel.assertExchange(exchange, "topic");
  await channel.assertQueue(queue);
  for (const key of Object.keys(handlers)) {
    await channel.bindQueue(queue, exchange, key);
  }
  await channel.prefetch(10);
  await channel.consume(queue, async (message) => {
    const key = message.fields.routingKey;
    await handlers[key](key, JSON.parse(message.content));
    channel.ack(message);
  });
}

main();
