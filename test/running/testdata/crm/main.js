// Sends a key that the mailer has no handler for, and has none itself for one that it receives.
const amqp = require("amqplib");

async function main() {
  const connection = await amqp.connect(process.env.AMQP_URL);
  const channel = await connection.createConfirmChannel();
  await channel.assertQueue("crm");
  await channel.bindQueue("crm", "shop", "customer.#");
  const own = ["customer.48151623.seen", "customer.42.seen", "customer.108.seen", "customer.erased", "customer.erased"];
  for (const key of ["order.merged", "order.merged", "order.paid", ...own]) {
    channel.publish("shop", key, Buffer.from("s3cret"), { messageId: "s3cret", headers: { token: "s3cret" } });
  }
  await channel.waitForConfirms();
  let left = own.length;
  await new Promise((done) => {
    channel.consume("crm", (message) => {
      if (message.fields.routingKey.endsWith(".seen")) channel.ack(message);
      else channel.reject(message, false);
      if (--left === 0) done();
    });
  });
  await channel.close();
  await connection.close();
}

main();
