-- Loaded once per thread. Only requests whose link needs more than a backend come here.
local actions = require("actions")
local BodyMeter = require("body_meter")
local conditions = require("conditions")
local documents = require("documents")
local Exchange = require("exchange")
local lookup = require("lookup")
local policies = require("policies")

local DETOUR_BACKEND = "detour"
local CLOSED = { steps = {}, action = { type = "respond", status = 503 } }

local function answer(exchange, reply)
  exchange:answer(policies.on_reply(exchange, reply))
end

local function send(exchange, backend)
  local txn = exchange.txn
  if exchange.pending then
    txn:set_priv(exchange)
    txn:set_var("txn.unfinished", 1)
  end
  if exchange.detour then
    txn:set_var("txn.relayed", backend)
    txn:set_var("txn.detour", DETOUR_BACKEND)
  end
  -- Last, so that an error anywhere before leaves the request with nowhere to go.
  txn:set_var("txn.backend", exchange.detour and DETOUR_BACKEND or backend)
end

-- Leaves the request to the rules of routing/limits.ts, which end by resuming it.
local function pause(exchange, variables)
  exchange.txn:set_priv(exchange)
  for name, value in pairs(variables) do
    exchange.txn:set_var(name, value)
  end
end

local function follow_plan(exchange)
  local plan, backend = exchange.plan, nil
  local reply, next_step = policies.on_request(exchange, plan.steps, exchange.next_step)
  if reply and reply.pause then
    exchange.next_step = next_step
    return pause(exchange, reply.pause)
  elseif not reply then
    backend, reply = actions[plan.action.type](exchange, plan.action)
  end
  if reply then
    return answer(exchange, reply)
  end
  send(exchange, backend)
end

local function exchange_of(txn)
  local exchange = txn:get_priv()
  exchange.txn = txn
  return exchange
end

core.register_action("route", { "http-req" }, function(txn, port, scheme, authority)
  local exchange = Exchange.new(txn, port, scheme, authority)
  local found = lookup.find(exchange)
  if found.status then
    return answer(exchange, found)
  end
  txn:set_var("txn.route", found.route, true)
  if found.backend then
    return send(exchange, found.backend)
  end
  exchange.plan = found.closed and CLOSED or found.plan
  follow_plan(exchange)
end, 3)

core.register_action("resume", { "http-req" }, function(txn)
  follow_plan(exchange_of(txn))
end)

core.register_action("finish", { "http-res" }, function(txn)
  local exchange = exchange_of(txn)
  local reply = policies.on_response(exchange)
  if reply then
    return answer(exchange, reply)
  end
  txn:unset_var("txn.unfinished")
end)

core.register_filter("body_meter", BodyMeter, function(class)
  return class
end)

core.register_cli({ "holdfast", "check-regexes" }, "holdfast check-regexes <document>",
  function(applet, _, _, id)
    local match = documents.get(id or "")
    applet:send(not match and "unknown\n" or conditions.compile(match) and "accepted\n"
      or "refused\n")
  end)
