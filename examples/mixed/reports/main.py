import json
import os

import pika

EXCHANGE = "app.events"
QUEUE = "reports.events"


def record(key, order):
    with open(os.environ["LEDGER"], "a") as ledger:
        ledger.write(f"{key} {order['orderId']} {order['amount']}\n")


def on_message(channel, method, properties, body):
    if method.routing_key in ("order.placed", "order.paid"):
        record(method.routing_key, json.loads(body))
    channel.basic_ack(method.delivery_tag)


def main():
    channel = pika.BlockingConnection(pika.URLParameters(os.environ["AMQP_URL"])).channel()
    channel.exchange_declare(EXCHANGE, "topic", durable=True)
    channel.queue_declare(QUEUE, durable=True)
    for key in ("order.placed", "order.paid"):
        channel.queue_bind(QUEUE, EXCHANGE, key)
    channel.basic_qos(prefetch_count=10)
    channel.basic_consume(QUEUE, on_message)
    channel.start_consuming()


if __name__ == "__main__":
    main()
