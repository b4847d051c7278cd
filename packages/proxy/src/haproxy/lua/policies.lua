-- Runs a plan's steps. A policy is a module with either or both of:
--   on_request(exchange, step), which may return a reply to end the request;
--   on_response(exchange, step, headers), for the backend's response or a reply of our own.
local headers = require("headers")

local MODULES = {
  request_headers = require("policies.request_headers"),
  response_headers = require("policies.response_headers"),
  rewrite = require("policies.rewrite"),
  timeout = require("policies.timeout"),
}

local policies = {}

function policies.on_request(exchange, steps)
  for _, step in ipairs(steps) do
    local module = MODULES[step.module]
    if module.on_response then
      exchange.pending = exchange.pending or {}
      table.insert(exchange.pending, step)
    end
    local reply = module.on_request and module.on_request(exchange, step)
    if reply then
      return reply
    end
  end
end

local function finish(exchange, message)
  for _, step in ipairs(exchange.pending) do
    MODULES[step.module].on_response(exchange, step, message)
  end
end

function policies.on_response(exchange, txn)
  exchange.txn = txn
  finish(exchange, headers.of_response(txn))
end

function policies.on_reply(exchange, reply)
  if exchange.pending then
    finish(exchange, headers.of_reply(reply))
  end
end

return policies
