-- Loaded once per thread. Only requests that native rules have found no backend for come here.
local actions = require("actions")
local conditions = require("conditions")
local constants = require("constants")
local documents = require("documents")
local Exchange = require("exchange")
local hashing = require("hashing")
local lookup = require("lookup")
local Original = require("original")
local policies = require("policies")
local readings = require("readings")

local DETOUR_BACKEND = constants.text("DETOUR_BACKEND")
local COMPRESSING_BACKEND = constants.text("COMPRESSING_BACKEND")
local PORT_VARIABLE = constants.text("PORT_VARIABLE")
local KEEP_PATHS = constants.flag("KEEP_PATHS")
-- As in nginx.
local MAX_RESTARTS = 10
local NOT_FOUND = {
  status = 404,
  headers = { { name = "content-type", value = "text/plain" } },
  body = constants.text("NOT_FOUND_TEXT") .. "\n",
}

local function send(exchange, backend)
  local txn = exchange.txn
  if exchange.as_sent then
    exchange:rewrite(exchange.as_sent)
  end
  if exchange.pending or exchange.cookies then
    txn:set_priv(exchange)
    txn:set_var("txn.unfinished", 1)
  end
  local detour = exchange.compresses and COMPRESSING_BACKEND or exchange.detour and DETOUR_BACKEND
  if detour then
    txn:set_var("txn.relayed", backend)
    txn:set_var("txn.detour", detour)
  end
  -- Last, so that an error anywhere before leaves the request with nowhere to go.
  txn:set_var("txn.backend", detour or backend)
end

-- Leaves the request to rules that look for these variables, and end by calling Lua again.
local function pause(exchange, variables)
  exchange.txn:set_priv(exchange)
  for name, value in pairs(variables) do
    exchange.txn:set_var(name, value)
  end
end

local function answer(exchange, reply)
  exchange.reply = policies.on_reply(exchange, reply)
  pause(exchange, { ["txn.has_reply"] = 1, ["txn.reason"] = exchange.answered_by })
end

local restart

local function follow_plan(exchange)
  local action, backend = exchange.action, nil
  local reply, next_step = policies.on_request(exchange, exchange.steps, exchange.next_step)
  if reply and reply.pause then
    exchange.next_step = next_step
    return pause(exchange, reply.pause)
  elseif reply and reply.restart then
    return restart(exchange, reply.restart)
  elseif not reply then
    backend, reply = actions[action.type](exchange, action)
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

-- `sent` is the path before it was normalised, if that may have more than one reading.
local function serve(exchange, found, sent, is_ambiguous)
  local verdict = sent and readings.judge(exchange, found, sent, is_ambiguous)
  exchange.tried_route = nil
  if found.route then
    exchange.txn:set_var("txn.route", found.route)
  end
  if verdict == "refused" then
    return answer(exchange, { status = 400 })
  elseif found.status then
    return answer(exchange, found.status == 404 and NOT_FOUND or { status = found.status })
  end
  if found.plan.readsOriginal or found.action.readsOriginal then
    exchange.original = exchange.original or Original.of(exchange)
  end
  exchange.agreed_path = verdict == "as-sent" and sent or nil
  exchange.as_sent = exchange.agreed_path
  exchange:keep_path(KEEP_PATHS)
  exchange.steps, exchange.action = found.plan.documents, found.action
  exchange.tenant = found.tenant
  follow_plan(exchange)
end

-- Routes the request anew by the path that a script has made, and forgets its first route.
function restart(exchange, path)
  exchange.restarts = (exchange.restarts or 0) + 1
  if exchange.restarts > MAX_RESTARTS then
    return answer(exchange, { status = 500 })
  end
  exchange.pending, exchange.replace_reply, exchange.next_step = nil, nil, nil
  exchange.normal_path, exchange.matched_path = readings.normalised(path), nil
  exchange:rewrite(exchange.normal_path)
  local found = lookup.find_path(exchange, exchange.normal_path)
  -- Another namespace's checks must judge the path that its backend gets, with no variable set.
  if exchange.is_guest and found.tenant ~= exchange.tenant then
    exchange.original, exchange.variables, exchange.captures = nil, nil, nil
    exchange.is_guest, exchange.has_run_server = nil, nil
  end
  serve(exchange, found, path)
end

core.register_action("route", { "http-req" }, function(txn, port, scheme, authority)
  if port == PORT_VARIABLE then
    port = txn:get_var(PORT_VARIABLE)
  end
  local exchange = Exchange.new(txn, port, scheme, authority)
  exchange.normal_path = exchange:path()
  local found = lookup.find(exchange)
  serve(exchange, found, txn:get_var("txn.sent_path"), txn:get_var("txn.ambiguous"))
end, 3)

core.register_action("answer", { "http-req" }, function(txn)
  local exchange = exchange_of(txn)
  -- gRPC clients read 503 as UNAVAILABLE, as a missing backend calls for, and 500 as UNKNOWN.
  exchange:answer(exchange.reply, exchange.reply.status == 500 and exchange:is_grpc() and 503)
end)

core.register_action("resume", { "http-req" }, function(txn)
  follow_plan(exchange_of(txn))
end)

core.register_action("hang_up", { "http-req" }, function(txn)
  exchange_of(txn).socket:close()
end)

core.register_action("finish", { "http-res" }, function(txn)
  local exchange = exchange_of(txn)
  local reply = policies.on_response(exchange)
  if reply then
    local final = policies.on_reply(exchange, reply)
    -- HAProxy's own error is explained by its status, if its page has kept that.
    if not txn:get_var("txn.relay_failed") or final.status ~= reply.status then
      txn:set_var("txn.reason", exchange.answered_by)
    end
    return exchange:answer(final)
  end
  txn:unset_var("txn.unfinished")
end)

core.register_action("hash", { "http-req" }, hashing.pick_server)

core.register_cli({ "holdfast", "check-regexes" }, "holdfast check-regexes <document>",
  function(applet, _, _, id)
    local match = documents.get(id or "")
    applet:send(not match and "unknown\n"
      or conditions.compile(Exchange.new(), match) and "accepted\n" or "refused\n")
  end)
