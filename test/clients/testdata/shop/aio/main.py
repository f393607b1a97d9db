import asyncio
import os

import aio_pika


async def main():
    connection = await aio_pika.connect_robust(os.environ["AMQP_URL"])
    channel = await connection.channel()
    exchange = await channel.declare_exchange("app.events", aio_pika.ExchangeType.TOPIC, durable=True)
    queue = await channel.declare_queue("order.refunded", durable=True)
    await queue.bind(exchange)
    await queue.bind("app.events", routing_key="*.placed")
    async with queue.iterator() as messages:
        async for message in messages:
            async with message.process():
                if message.routing_key.endswith(".refunded"):
                    with open(os.environ["LEDGER"], "ab") as ledger:
                        ledger.write(message.routing_key.encode() + b" " + message.body + b"\n")


asyncio.run(main())
