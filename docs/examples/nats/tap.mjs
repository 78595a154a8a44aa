// Prints every change on the bus, with nothing but nats, protobufjs and the .proto files.
// Usage: node tap.mjs nats://localhost:4222 libs/bus/proto
import { connect } from 'nats';
import protobuf from 'protobufjs';

const [servers, protoFolder] = process.argv.slice(2);
const schema = await protobuf.load(`${protoFolder}/keelson/v1/state.proto`);
const ResourceState = schema.lookupType('keelson.v1.ResourceState');

const nats = await connect({ servers });
const consumer = await nats.jetstream().consumers.get('KEELSON', {
  filterSubjects: 'keelson.v1.*.state.>',
});

for await (const message of await consumer.consume()) {
  if (message.headers?.get('ce-type') !== 'keelson.v1.ResourceState') continue;
  // Only the subject says whose state this is.
  const [, , cluster, , kind, namespace, name] = message.subject.split('.');
  try {
    const state = ResourceState.decode(message.data);
    if (state.repeat) continue;
    const resource = `${namespace}/${name}`.replaceAll('_', '.');
    const fields = ResourceState.toObject(state, { enums: String, longs: Number });
    console.log(JSON.stringify({ cluster, kind, resource, ...fields }));
  } catch (error) {
    console.error(`Skipped message ${message.seq}: ${error.message}`);
  }
}
