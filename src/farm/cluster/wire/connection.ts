import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis, type RedisOptions } from "ioredis";
import { InputError, messageOf, RunError } from "../../../core/errors.js";

const CONNECT_MS = 4000;
const RECONNECT_MS = 250;
/** A link that is silent for this long while a command waits is dropped and made again. */
const SILENCE_MS = 20_000;
/** How long tidying up may take. What it leaves behind expires. */
const FAREWELL_MS = 1000;

/** The server's address, which unlike its URL is safe to show. */
export function addressOf({ options }: Redis): string {
  return `${options.host}:${options.port}`;
}

/** Fails within seconds if Redis is not there. After that, commands wait while it is away. */
export async function connect(url: string): Promise<Redis> {
  const redis = new Redis({
    ...parseUrl(url),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 0,
  });
  try {
    await new Promise((resolve, reject) => {
      redis.on("error", reject);
      setTimeout(reject, CONNECT_MS, new Error("no answer")).unref();
      redis.connect().then(() => redis.ping().then(resolve, reject), reject);
    });
    return redis;
  } catch (error) {
    redis.disconnect();
    throw unreachable(redis, messageOf(error));
  }
}

/** The error has no `cause`, because the client's own errors hold the command, and so may hold the password. */
function unreachable(redis: Redis, reason: string): RunError {
  if (/NOAUTH|WRONGPASS/.test(reason)) {
    return new RunError(
      `Redis at ${addressOf(redis)} wants a password, or refused this one; put it in the URL or in AURA_REDIS_PASSWORD`,
    );
  }
  const remedy = /certificate/.test(reason)
    ? "check the host's name, and give a private authority's certificate in NODE_EXTRA_CA_CERTS"
    : "start it, or check --redis, which takes rediss:// for TLS";
  return new RunError(`cannot reach Redis at ${addressOf(redis)} (${reason}); ${remedy}`);
}

/** Says what Redis refused, such as a write when it is full. */
export function refusal(redis: Redis, error: unknown): RunError {
  return new RunError(
    `Redis at ${addressOf(redis)} refused a command (${messageOf(error)}); check its memory limit and the user's rights`,
  );
}

/** Tidies up, as far as Redis allows within a moment, and disconnects. */
export async function hangUp(redis: Redis, tidy: () => Promise<unknown>[]): Promise<void> {
  if (redis.status === "ready")
    await Promise.race([Promise.allSettled(tidy()), sleep(FAREWELL_MS, undefined, { ref: false })]);
  redis.disconnect();
}

function parseUrl(text: string): Pick<RedisOptions, "host" | "port" | "db" | "username" | "password" | "tls"> {
  try {
    const { protocol, hostname, port, pathname, username, password, search, hash } = new URL(text);
    const host = hostname.replace(/^\[|\]$/g, "");
    if (/^rediss?:$/.test(protocol) && host && /^\/?\d*$/.test(pathname + search + hash)) {
      return {
        host,
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username),
        password: decodeURIComponent(password) || process.env.AURA_REDIS_PASSWORD,
        tls: protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
      };
    }
  } catch {
    // Refused below, without the text, which may hold a password.
  }
  throw new InputError(
    "--redis takes a URL such as redis://HOST:6379, or rediss:// for TLS; percent-encode a password in it, or give it in AURA_REDIS_PASSWORD",
  );
}
