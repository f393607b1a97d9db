import os

from kombu import Connection, Exchange, Queue, binding
from kombu.mixins import ConsumerMixin

events = Exchange("app.events", type="topic")
unused = Queue("unused", events, "order.#")


class Worker(ConsumerMixin):
    connection = Connection(os.environ["AMQP_URL"])

    def get_consumers(self, Consumer, channel):
        queue = Queue("mixin", bindings=[binding(events, "order.placed"), binding(events, routing_key="order.paid")])
        return [Consumer([queue], on_message=self.on_message)]

    def on_message(self, message):
        key = message.delivery_info["routing_key"]
        if key == "order.placed":
            with open(os.environ["LEDGER"], "a") as ledger:
                ledger.write(f"{key} {message.body}\n")
        message.ack()


Worker().run()
