import fastify, { type FastifyInstance, type FastifyServerOptions } from 'fastify';

function noSchemas(): never {
  throw new Error('routes take no JSON schema: check their input with zod');
}

/** Fastify without its schema compilers, which would take longer to load than the rest of it. */
export function createHttpServer(options: FastifyServerOptions): FastifyInstance {
  const compilersFactory = { buildValidator: noSchemas, buildSerializer: noSchemas };
  return fastify({ ...options, schemaController: { compilersFactory } });
}
