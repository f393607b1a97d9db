package synthetic

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ClassLines is the length of the code that WriteSymfony and WriteSpring write for each event.
const ClassLines = 100

const symfonyConfig = `framework:
    messenger:
        transports:
            events: {dsn: 'amqp://mq', options: {exchange: {name: events, type: topic}, queues: {work: {binding_keys: ['#']}}}}
        routing: {'App\*': events}
`

const symfonyClass = `<?php
namespace App;
use Symfony\Component\Messenger\{Attribute\AsMessageHandler, Bridge\Amqp\Transport\AmqpStamp, MessageBusInterface};
final class Happened%[1]d { public function __construct(public readonly string $id) {} }
final class Service%[1]d
{
    public function __construct(private MessageBusInterface $bus, private \Doctrine\DBAL\Connection $db) {}
    public function act(string $id): void { $this->bus->dispatch(new Happened%[1]d($this->step0($id)), [new AmqpStamp('thing.happened%[1]d')]); }
    #[AsMessageHandler] public function on(Happened%[1]d $event): void { $this->db->insert('log', ['id' => $this->step0($event->id)]); }
%[2]s}
`

const symfonyStep = `    private function step%d(string $id): string
    {
        $row = $this->db->fetchAssociative('SELECT * FROM thing WHERE id = ?', [$id]);
        if ($row === false || $row['total'] < 0) {
            throw new \RuntimeException(sprintf('no thing %%s', $id));
        }
        $total = array_sum($row['items']) * 2;
        return $total > 10 ? $this->step%d($id) : $id;
    }
`

const springClass = `package acme;
import org.springframework.amqp.rabbit.annotation.*;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
record Happened%[1]d(String id) {}
@Service @RequiredArgsConstructor class Service%[1]d {
    private final RabbitTemplate rabbit; private final JdbcTemplate db;
    public void act(String id) { rabbit.convertAndSend("events", "thing.happened%[1]d", new Happened%[1]d(step0(id))); }
    @RabbitListener(bindings = @QueueBinding(value = @Queue("q%[1]d"), exchange = @Exchange("events"), key = "thing.happened%[1]d"))
    void on(Happened%[1]d event, @Header("amqp_receivedRoutingKey") String key) {
        if (key.equals("thing.happened%[1]d")) db.update("INSERT", step0(event.id())); }
%[2]s}
`

const springStep = `    private String step%d(String id)
    {
        Map<String, Object> row = db.queryForMap("SELECT * FROM thing WHERE id = ?", id);
        if (row == null || (int) row.get("total") < 0) {
            throw new IllegalStateException(String.format("no thing %%s", id));
        }
        int total = row.size() * 2;
        return total > 10 ? step%d(id) : id;
    }
`

// WriteSymfony writes one application that publishes and handles each of its events.
func WriteSymfony(dir string, events int) error {
	return cmp.Or(writeFile(filepath.Join(dir, "config/packages/messenger.yaml"), symfonyConfig),
		writeClasses(filepath.Join(dir, "src/Service%d.php"), symfonyClass, symfonyStep, events))
}

// WriteSpring does the same in Java.
func WriteSpring(dir string, events int) error {
	return writeClasses(filepath.Join(dir, "src/main/java/acme/Service%d.java"), springClass, springStep, events)
}

func writeClasses(path, class, step string, count int) error {
	var steps strings.Builder
	for i := range 10 {
		fmt.Fprintf(&steps, step, i, i+1)
	}
	for i := range count {
		if err := writeFile(strings.Replace(path, "Service%d", fmt.Sprint("Service", i), 1), fmt.Sprintf(class, i, steps.String())); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(path, text string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
}
