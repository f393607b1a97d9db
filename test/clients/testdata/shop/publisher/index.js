const manager = require("amqp-connection-manager");

async function main() {
  const connection = manager.connect([process.env.AMQP_URL]);
  const channel = connection.createChannel({ json: true, setup: (raw) => raw.assertExchange("app.events", "topic") });
  for (const what of ["placed", "paid", "refunded"]) {
    const order = { orderId: "1", amount: 1 };
    await channel.publish("app.events", `order.${what}`, { ...order, pattern: `order.${what}`, data: order });
  }
  await connection.close();
}

main();
