local headers = require("headers")
local relay = require("relay")
local templates = require("templates")

local error_pages = {}

-- A reply of our own must fit in one buffer, with its headers.
local MAX_PAGE_BYTES = tonumber(os.getenv("HAPROXY_BUFFER_BYTES")) - 4096

function error_pages.on_request(exchange, step)
  exchange.error_pages = step
  -- No rule can replace HAProxy's own 502, 503 or 504. After a detour, they are a backend's.
  local statuses = step.statuses
  if (statuses["502"] or statuses["503"] or statuses["504"]) and not exchange:header("upgrade") then
    exchange.detour = true
  end
end

local function is_listed(exchange, status)
  return exchange.error_pages and exchange.error_pages.statuses[tostring(status)]
end

-- Turns a backend's response into a reply, which `replace` then meets as it does any other.
function error_pages.on_response(exchange, _, response)
  return is_listed(exchange, exchange.status)
    and { status = exchange.status, headers = headers.only(response, "www-authenticate") } or nil
end

function error_pages.replace(exchange, reply)
  if not is_listed(exchange, reply.status) then
    return reply
  end
  exchange.status = reply.status
  local step = exchange.error_pages
  local request = { method = "GET", target = "/", headers = headers.list() }
  request.headers:add("host", exchange.original.authority)
  templates.set_headers(exchange, request.headers, step.headers)
  local page = relay.ask(step.backend, request, MAX_PAGE_BYTES)
    or { status = reply.status, headers = headers.list() }
  -- Without its challenge, a browser would never ask for the password.
  for _, challenge in ipairs(headers.of_reply(reply):values("www-authenticate")) do
    page.headers:add("www-authenticate", challenge)
  end
  return page
end

return error_pages
