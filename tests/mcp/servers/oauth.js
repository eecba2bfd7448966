// The mock's authorization server. A code and a refresh token each work once.

import { createHash, randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";

/**
 * @typedef {import("node:http").IncomingMessage} Request
 * @typedef {import("node:http").ServerResponse} Response
 * @typedef {Record<string, any>} Message
 * @typedef {object} Rules
 * @property {number} [epoch] An access token from another epoch is refused.
 * @property {number} [life] An access token's, in seconds.
 * @property {boolean} [revoked] No refresh token works.
 * @property {Message} [metadata] Replaces parts of its metadata.
 */

const SECRET = "the-clients-own-secret";
/** @type {Map<string, Message>[]} */
const [codes, accessTokens, refreshTokens] = [new Map(), new Map(), new Map()];

/**
 * @param {Request} request
 * @param {Response} response
 * @param {Rules} rules
 * @param {(entry: Message) => void} log
 */
export async function authorize(request, response, rules, log) {
  const origin = `http://${request.headers.host}`;
  const url = new URL(request.url ?? "", origin);
  const body = await text(request);
  const params = Object.fromEntries(new URLSearchParams(url.search || body));
  log({ method: url.pathname, params });
  /** @param {Message} value */
  const reply = (value, status = 200) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
  switch (url.pathname) {
    case "/resource":
      return reply({ resource: origin, authorization_servers: [origin] });
    case "/.well-known/oauth-authorization-server":
      return reply({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        revocation_endpoint: `${origin}/revoke`,
        code_challenge_methods_supported: ["S256"],
        ...rules.metadata,
      });
    case "/register":
      return reply({ ...JSON.parse(body), client_id: "registered", client_secret: SECRET }, 201);
    case "/authorize": {
      const code = randomUUID();
      codes.set(code, params);
      const query = new URLSearchParams({ code, state: params.state });
      return response.writeHead(302, { location: `${params.redirect_uri}?${query}` }).end();
    }
    case "/token": {
      const basic = atob(request.headers.authorization?.split(" ")[1] ?? "");
      const knows = basic.endsWith(`:${SECRET}`) || params.client_secret === SECRET;
      if (!knows) return reply({ error: "invalid_client" }, 401);
      const grant = redeem(params, rules);
      if (!grant) return reply({ error: "invalid_grant" }, 400);
      const [access, refresh] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
      accessTokens.set(access, { scope: grant.scope, epoch: rules.epoch });
      refreshTokens.set(refresh, grant);
      const tokens = { access_token: access, refresh_token: refresh, token_type: "Bearer" };
      return reply({ ...tokens, expires_in: rules.life ?? 3600 });
    }
    default:
      return reply({}, url.pathname === "/revoke" ? 200 : 404);
  }
}

/**
 * @param {Message} params
 * @param {Rules} rules
 */
function redeem(params, rules) {
  if (params.grant_type === "client_credentials") return { scope: "read" };
  const [issued, key] = params.code ? [codes, params.code] : [refreshTokens, params.refresh_token];
  const grant = issued.get(key);
  issued.delete(key);
  const proof = createHash("sha256").update(params.code_verifier ?? "").digest("base64url");
  const isProven = params.code ? grant?.code_challenge === proof : !rules.revoked;
  return isProven && grant?.resource === params.resource ? grant : undefined;
}

/**
 * A call's arguments may name a `scope` that it needs, or have it `refused` whatever its token.
 * @param {Request} request
 * @param {Response} response
 * @param {Rules} rules
 * @param {Message} message
 */
export function refuses(request, response, rules, message) {
  const token = accessTokens.get(request.headers.authorization?.slice("Bearer ".length) ?? "");
  const { scope = "read", refused } = message.params?.arguments ?? {};
  const isValid = token && token.epoch === rules.epoch && !refused;
  if (isValid && token.scope.split(" ").includes(scope)) return false;
  const error = isValid ? "insufficient_scope" : "invalid_token";
  const metadata = `http://${request.headers.host}/resource`;
  const challenge = `Bearer error="${error}", scope="${scope}", resource_metadata="${metadata}"`;
  response.writeHead(isValid ? 403 : 401, { "www-authenticate": challenge }).end();
  return true;
}
