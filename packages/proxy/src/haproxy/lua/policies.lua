-- Runs policies' steps. Each policy's `policy.lua` returns any of:
--   on_request(exchange, step), which may return a reply to end the request, a pause, or
--     `{ restart = path }` to have it routed anew;
--   on_response(exchange, step, headers), which may return a reply to replace the backend's;
--   after_response(exchange, step, headers), which runs after every step's `on_response`.
-- A step may also set these on the exchange:
--   steer(shares, picked) returns the share to use in place of the one that the weights picked;
--   replace_reply(reply) returns what to send in place of a reply of our own;
--   detour sends the request through the relay, and `compresses` by way of the compressing backend.
local constants = require("constants")
local headers = require("headers")

local MODULES = {}
for _, name in ipairs(constants.list("POLICIES")) do
  MODULES[name] = require("policies." .. name .. ".policy")
end

local policies = {}

-- Returns a reply or a pause, and the number of the step that would come next.
function policies.on_request(exchange, steps, first)
  for number = first or 1, #steps do
    local step = steps[number]
    local module = MODULES[step.module]
    exchange:spend(2)
    if module.on_response or module.after_response then
      exchange.pending = exchange.pending or {}
      table.insert(exchange.pending, step)
    end
    local reply = module.on_request and module.on_request(exchange, step)
    if reply then
      exchange.answered_by = not reply.pause and not reply.restart and step.module or nil
      return reply, number + 1
    end
  end
end

local function call(hook, exchange, step, response)
  local run = MODULES[step.module][hook]
  return run and run(exchange, step, response)
end

local function finish(exchange, response)
  for _, step in ipairs(exchange.pending or {}) do
    call("after_response", exchange, step, response)
  end
  for _, cookie in ipairs(exchange.cookies or {}) do
    response:add("set-cookie", cookie)
  end
  -- They are one user's credentials, and the backend may have let caches share its response.
  if exchange.is_private then
    response:set("cache-control", "no-store")
    response:remove("cdn-cache-control")
    response:remove("surrogate-control")
  end
end

-- Returns a reply of our own as the policies so far would have left a backend's response.
function policies.on_reply(exchange, decided)
  local reply = exchange.replace_reply and exchange.replace_reply(decided) or decided
  exchange.status = reply.status
  for _, step in ipairs(exchange.pending or {}) do
    call("on_response", exchange, step, headers.of_reply(reply))
  end
  finish(exchange, headers.of_reply(reply))
  return reply
end

function policies.on_response(exchange)
  local response = headers.of_response(exchange.txn)
  exchange.status = exchange.txn.f:status()
  for _, step in ipairs(exchange.pending or {}) do
    local reply = call("on_response", exchange, step, response)
    if reply then
      exchange.answered_by = step.module
      return reply
    end
  end
  finish(exchange, response)
end

return policies
