-- Loaded once per thread. Only requests whose link needs more than a backend come here.
local actions = require("actions")
local conditions = require("conditions")
local documents = require("documents")
local Exchange = require("exchange")
local lookup = require("lookup")
local policies = require("policies")

local CLOSED = { steps = {}, action = { type = "respond", status = 503 } }

-- Returns a backend's id, or a reply.
local function decide(exchange)
  local found = lookup.find(exchange)
  if found.status then
    return nil, found
  end
  exchange.txn:set_var("txn.route", found.route, true)
  if found.backend then
    return found.backend
  end
  local plan = found.closed and CLOSED or found.plan
  local reply = policies.on_request(exchange, plan.steps)
  if reply then
    return nil, reply
  end
  return actions[plan.action.type](exchange, plan.action)
end

local function answer(exchange, reply)
  policies.on_reply(exchange, reply)
  exchange:answer(reply)
end

core.register_action("route", { "http-req" }, function(txn, port, scheme)
  local exchange = Exchange.new(txn, port, scheme)
  local backend, reply = decide(exchange)
  if reply then
    return answer(exchange, reply)
  end
  if exchange.pending then
    txn:set_priv(exchange)
    txn:set_var("txn.unfinished", 1)
  end
  -- Last, so that an error anywhere above leaves the request with nowhere to go.
  txn:set_var("txn.backend", backend)
end, 2)

core.register_action("finish", { "http-res" }, function(txn)
  local exchange = txn:get_priv()
  exchange.txn = txn
  local reply = policies.on_response(exchange)
  if reply then
    return answer(exchange, reply)
  end
  txn:unset_var("txn.unfinished")
end)

core.register_cli({ "holdfast", "check-regexes" }, "holdfast check-regexes <document>",
  function(applet, _, _, id)
    local match = documents.get(id or "")
    applet:send(not match and "unknown\n" or conditions.compile(match) and "accepted\n"
      or "refused\n")
  end)
