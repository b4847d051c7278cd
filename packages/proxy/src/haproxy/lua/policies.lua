-- Runs a plan's steps. A policy is a module with either or both of:
--   on_request(exchange, step), which may return a reply to end the request;
--   on_response(exchange, step, headers), which may return a reply to replace the backend's.
local headers = require("headers")

local MODULES = {
  cors = require("policies.cors"),
  mirrors = require("policies.mirrors"),
  request_headers = require("policies.request_headers"),
  response_headers = require("policies.response_headers"),
  rewrite = require("policies.rewrite"),
  timeouts = require("policies.timeouts"),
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

-- Gives a reply of our own what the policies so far would give a backend's response.
function policies.on_reply(exchange, reply)
  for _, step in ipairs(exchange.pending or {}) do
    MODULES[step.module].on_response(exchange, step, headers.of_reply(reply))
  end
end

function policies.on_response(exchange)
  local response = headers.of_response(exchange.txn)
  for _, step in ipairs(exchange.pending) do
    local reply = MODULES[step.module].on_response(exchange, step, response)
    if reply then
      return reply
    end
  end
end

return policies
