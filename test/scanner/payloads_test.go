//go:build cgo

package scanner_test

import (
	"cmp"
	"strings"
	"testing"
)

const springPair = `-- shop/pom.xml --
<project><artifactId>shop</artifactId></project>
-- shop/src/main/resources/application.properties --
SETTINGS
-- shop/src/main/java/shop/Shop.java --
package shop;
import org.springframework.amqp.rabbit.core.*;
import org.springframework.amqp.support.converter.*;
SENT
@SpringBootApplication class Shop {
    @Autowired RabbitTemplate rabbit;
    @Bean MessageConverter json() { return new CONVERTER(); }
    @PostMapping public void pay(@RequestBody Paid paid) { rabbit.convertAndSend("amq.topic", "paid", paid); }
}
-- billing/pom.xml --
<project><artifactId>billing</artifactId></project>
-- billing/src/main/java/billing/Billing.java --
package billing;
import org.springframework.amqp.rabbit.annotation.*;
import org.springframework.amqp.support.converter.*;
record Paid(String id, String email) {}
@SpringBootApplication class Billing {
    @Bean MessageConverter json() { return new Jackson2JsonMessageConverter(); }
    @Autowired Store store;
    @RabbitListener(bindings = @QueueBinding(value = @Queue("q"), exchange = @Exchange(name = "amq.topic", type = "topic"), key = "paid"))
    void on(Paid paid) { store.save(paid.id(), paid.email()); }
}
`

func TestSpringPayloadMismatch(t *testing.T) {
	const renamed, wrapped = "record Paid(String id, String mail) {}", "record Paid(String id, Email email) {}"
	const asFlag = `billing reads "email" of "paid" as String, but shop sends it as boolean`
	for name, c := range map[string]struct{ sent, settings, converter, want string }{
		"missing":              {sent: renamed, want: `billing reads "email" of "paid", which shop does not send`},
		"another type":         {sent: wrapped + "record Email(String text) {}", want: `billing reads "email" of "paid" as String, but shop sends it as Email`},
		"sent":                 {sent: "record Paid(String id, String email) {}"},
		"written as its value": {sent: wrapped + "record Email(@JsonValue String text) {}"},
		"written by a helper":  {sent: "record Paid(@JsonSerialize(using = ToStringSerializer.class) Long id, String email) {}"},
		"from a getter":        {sent: "record Paid(String id, String mail) { public String getEmail() { return mail; } }"},
		"from a named method":  {sent: `record Paid(String id, String mail) { @JsonProperty("email") String address() { return mail; } }`},
		"without its prefix":   {sent: "@Data class Paid { String id; boolean isEmail; }", want: asFlag},
		"unwrapped":            {sent: "record Paid(String id, @JsonUnwrapped User user) {} record User(String email) {}"},
		"in a subclass":        {sent: "class Paid { public String id; } class PaidOnline extends Paid { public String email; }"},
		"own serializer":       {sent: renamed + "class Writer extends StdSerializer<Paid> {}"},
		"naming strategy":      {sent: renamed, settings: "spring.jackson.property-naming-strategy=shop.Names"},
		"own converter":        {sent: renamed + "class Wrapping implements MessageConverter {}", converter: "Wrapping"},
	} {
		t.Run(name, func(t *testing.T) {
			converter := cmp.Or(c.converter, "Jackson2JsonMessageConverter")
			dir := write(t, strings.NewReplacer("SENT", c.sent, "SETTINGS", c.settings, "CONVERTER", converter).Replace(springPair))
			if got := strings.Join(findingsOf(t, dir, "payload-mismatch", "incomplete-input", "unverified-delivery"), "; "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

const symfonyPair = `-- shop/config/packages/messenger.yaml --
framework:
  SETTINGS
  messenger: {transports: {out: {dsn: 'amqp://mq', serializer: SERIALIZER}}, routing: {'*': out}}
-- shop/src/Shop.php --
<?php
namespace App;
use Symfony\Component\Messenger\{Envelope, MessageBusInterface};
class Paid { function __construct(public string $id, public string $mail) {} SENT }
class Shop {
    function __construct(private MessageBusInterface $bus) {}
    function pay() { $this->bus->dispatch(new Paid('1', 'a')); }
}
class ByHand {
    function encode(Envelope $e): array { return ['body' => json_encode(['id' => 1, 'email' => $e->getMessage()->mail]),
        'headers' => ['type' => Paid::class]]; }
}
-- billing/config/packages/messenger.yaml --
framework: {messenger: {transports: {in: {dsn: 'amqp://mq', serializer: messenger.transport.symfony_serializer}}}}
-- billing/src/Billing.php --
<?php
namespace App;
use Symfony\Component\Messenger\Attribute\AsMessageHandler;
class Paid { DECODED }
#[AsMessageHandler] class Billing { function __invoke(Paid $paid) { $this->db->save(READ); } }
`

func TestSymfonyPayloadMismatch(t *testing.T) {
	const missing = `billing reads "email" of the empty key on messages, which shop does not send`
	for name, c := range map[string]struct{ sent, settings, serializer, decoded, read, want string }{
		"property": {want: missing},
		"getter": {
			decoded: "private string $email; function __construct(string $email) { $this->email = $email; } function getEmail() { return $this->email; }",
			read:    "$paid->getEmail()", want: missing,
		},
		"not read":       {read: "$paid->id"},
		"with a default": {read: "$paid->email ?? ''"},
		"if it is set":   {read: "isset($paid->email) ? $paid->email : ''"},
		"nullable":       {decoded: "function __construct(public ?string $email) {}"},
		"optional":       {decoded: "public string $email; function __construct(string $email = '') { $this->email = $email; }"},
		"computed":       {decoded: "public string $email; function __construct(string $mail) { $this->email = $mail; }"},
		"from a getter":  {sent: "function getEmail() { return $this->mail; }"},
		"name converter": {settings: "serializer: {name_converter: app.names}"},
		"own serializer": {serializer: `App\ByHand`},
	} {
		t.Run(name, func(t *testing.T) {
			dir := write(t, strings.NewReplacer(
				"SENT", c.sent, "SETTINGS", c.settings, "SERIALIZER", cmp.Or(c.serializer, "messenger.transport.symfony_serializer"),
				"DECODED", cmp.Or(c.decoded, "function __construct(public string $id, public string $email) {}"), "READ", cmp.Or(c.read, "$paid->email"),
			).Replace(symfonyPair))
			if got := strings.Join(findingsOf(t, dir, "payload-mismatch", "incomplete-input", "unverified-delivery", "unhandled-event"), "; "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
