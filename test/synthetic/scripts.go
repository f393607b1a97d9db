package synthetic

import (
	"cmp"
	"path/filepath"
)

const nodeBus = `import amqp from 'amqplib';
export const channel = await (await amqp.connect('')).createChannel();
`

const nodeModule = `import { app, db } from 'platform';
import { channel } from './bus';

interface Happened%[1]d { id: string }

const service = new (class Service%[1]d {
  act(id: string) { channel.publish('events', 'thing.happened%[1]d', Buffer.from(JSON.stringify({ id: this.step0(id) }))); }
%[2]s})();
app.post('/%[1]d', (request) => service.act(request.id));
channel.bindQueue('q%[1]d', 'events', 'thing.happened%[1]d');
channel.consume('q%[1]d', (m) => m.fields.routingKey === 'thing.happened%[1]d' && db.insert(service.step0((JSON.parse(m.content) as Happened%[1]d).id)));
`

const nodeStep = `
  private step%d(id: string): string {
    const row = db.query('SELECT * FROM thing WHERE id = ?', [id]);
    if (!row || row.total < 0) {
      throw new Error('no thing ' + id);
    }
    const total = row.items.length * 2;
    return total > 10 ? this.step%d(id) : id;
  }
`

const pythonBus = `import pika
channel = pika.BlockingConnection().channel()
`

const pythonModule = `import json
from framework import app, db
from bus import channel

class Service%[1]d:%[2]s
@app.post("/%[1]d")
def act(id): channel.basic_publish("events", "thing.happened%[1]d", json.dumps({"id": Service%[1]d().step0(id)}))
def on(channel, method, properties, body): method.routing_key == "thing.happened%[1]d" and db.insert(Service%[1]d().step0(json.loads(body)["id"]))
channel.queue_bind("q%[1]d", "events", "thing.happened%[1]d")
channel.basic_consume("q%[1]d", on)
`

const pythonStep = `
    def step%d(self, id: str) -> str:
        row = db.query("SELECT * FROM thing WHERE id = ?", [id])
        if row is None or row["total"] < 0:
            raise LookupError(f"no thing {id}")
        total = sum(row["items"]) * 2
        if total > 10:
            return self.step%d(id)
        return id
`

// WriteNode does what WriteSymfony does, in TypeScript.
func WriteNode(dir string, events int) error {
	return cmp.Or(writeFile(filepath.Join(dir, "bus.ts"), nodeBus), writeClasses(filepath.Join(dir, "Service%d.ts"), nodeModule, nodeStep, events))
}

// WritePython does the same in Python.
func WritePython(dir string, events int) error {
	return cmp.Or(writeFile(filepath.Join(dir, "bus.py"), pythonBus), writeClasses(filepath.Join(dir, "Service%d.py"), pythonModule, pythonStep, events))
}
