package main

import (
	"os"

	amqp "github.com/rabbitmq/amqp091-go"
)

func main() {
	var ch *amqp.Channel
	ch.QueueBind("mail", "order.*", "shop", false, nil)
	deliveries, _ := ch.Consume("mail", "", false, false, false, false, nil)
	for d := range deliveries {
		if d.RoutingKey == "order.paid" {
			os.WriteFile("receipt", d.Body, 0o600)
			ch.Publish("shop", "mail.sent", false, false, amqp.Publishing{})
		}
		d.Ack(false)
	}
}
