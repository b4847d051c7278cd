local constants = require("constants")
local headers = require("headers")
local relay = require("relay")
local templates = require("templates")

local error_pages = {}

-- The page's backend may lead back to this fleet; see program/loops.ts.
local PASS_HEADERS = constants.list("PASS_HEADERS")

-- Without these a browser would never ask for the password, nor a client know when to come back.
local KEPT_HEADERS = { "www-authenticate", "retry-after" }
-- An answer that keeps its status also keeps what belongs to that.
local KEPT_WITH_STATUS = { "allow", "content-range", "set-cookie", table.unpack(KEPT_HEADERS) }

local function kept_by(step)
  return step.keepsStatus and KEPT_WITH_STATUS or KEPT_HEADERS
end

local function page_for(exchange, step, reply, passes)
  exchange.status = reply.status
  local request = { method = "GET", target = "/", headers = headers.list() }
  request.headers:add("host", exchange.original.authority)
  for name, value in pairs(passes) do
    request.headers:add(name, value)
  end
  templates.edit_headers(exchange, request.headers, step.headers)
  local page = relay.ask(exchange, step.backend, request, relay.MAX_BODY_BYTES)
  -- Many error backends answer with the status that they were told of.
  local has_failed = not page or not page.body
    or step.keepsStatus and page.status >= 300 and page.status ~= reply.status
  if has_failed then
    page = { status = reply.status, headers = headers.list() }
  elseif step.keepsStatus then
    -- A cache must not take the page's own freshness for that of the URL which failed.
    page.status = reply.status
    page.headers:set("cache-control", "no-store")
  end
  for _, name in ipairs(kept_by(step)) do
    for _, value in ipairs(headers.of_reply(reply):values(name)) do
      page.headers:add(name, value)
    end
  end
  return page
end

function error_pages.on_request(exchange, step)
  local statuses = step.statuses
  -- Read now, since the request is gone by the time that a backend answers.
  local passes = {}
  for _, name in ipairs(PASS_HEADERS) do
    passes[name] = exchange:header(name)
  end
  function exchange.replace_reply(reply)
    return statuses[tostring(reply.status)] and not reply.is_page
      and page_for(exchange, step, reply, passes)
  end
  -- No rule can replace HAProxy's own 502, 503 or 504. After a detour, they are a backend's.
  if (statuses["502"] or statuses["503"] or statuses["504"]) and not exchange:header("upgrade") then
    exchange.detour = true
  end
end

-- Turns a backend's response into a reply, which is then replaced as any other is.
function error_pages.on_response(exchange, step, response)
  return step.statuses[tostring(exchange.status)]
    and { status = exchange.status, headers = headers.only(response, table.unpack(kept_by(step))) }
    or nil
end

return error_pages
