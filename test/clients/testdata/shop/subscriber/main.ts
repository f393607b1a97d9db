import { appendFileSync } from "node:fs";
import { RabbitMQModule, RabbitSubscribe } from "@golevelup/nestjs-rabbitmq";
import { Injectable, Module } from "@nestjs/common";
import { NestFactory } from "@nestjs/core";

@Injectable()
class Orders {
  @RabbitSubscribe({ exchange: "app.events", routingKey: ["order.*", "user.#"], queue: "subscriber" })
  on(order, { fields }) {
    if (fields.routingKey !== "order.refunded") {
      if (fields.routingKey === "order.paid") appendFileSync(process.env.LEDGER, `${fields.routingKey} ${order.orderId}\n`);
    } else {
      appendFileSync(process.env.LEDGER, `${fields.routingKey} ${order.orderId}\n`);
    }
  }

  @RabbitSubscribe({ exchange: "app.events", queue: "subscriber.unbound" })
  never(order) {
    appendFileSync(process.env.LEDGER, `unbound ${order.orderId}\n`);
  }
}

@Module({ imports: [RabbitMQModule.forRoot({ uri: process.env.AMQP_URL, exchanges: [{ name: "app.events" }] })], providers: [Orders] })
class App {}

NestFactory.createApplicationContext(App);
