-- Runs a plan's steps. A policy is a module with either or both of:
--   on_request(exchange, step), which may return a reply to end the request, or a pause;
--   on_response(exchange, step, headers), which may return a reply to replace the backend's.
local headers = require("headers")

local MODULES = {
  access = require("policies.access"),
  affinity = require("policies.affinity"),
  body_limit = require("policies.body_limit"),
  client_certificate = require("policies.client_certificate"),
  client_limits = require("policies.client_limits"),
  client_tracking = require("policies.client_tracking"),
  cors = require("policies.cors"),
  error_pages = require("policies.error_pages"),
  hsts = require("policies.hsts"),
  https_redirect = require("policies.https_redirect"),
  idle_timeout = require("policies.idle_timeout"),
  mirrors = require("policies.mirrors"),
  original = require("policies.original"),
  request_headers = require("policies.request_headers"),
  response_headers = require("policies.response_headers"),
  response_rewrites = require("policies.response_rewrites"),
  rewrite = require("policies.rewrite"),
  templated_path = require("policies.templated_path"),
  templated_request_headers = require("policies.templated_request_headers"),
  templated_response_headers = require("policies.templated_response_headers"),
  timeouts = require("policies.timeouts"),
  underscore_headers = require("policies.underscore_headers"),
}

local policies = {}

-- Returns a reply or a pause, and the number of the step that would come next.
function policies.on_request(exchange, steps, first)
  for number = first or 1, #steps do
    local step = steps[number]
    local module = MODULES[step.module]
    if module.on_response then
      exchange.pending = exchange.pending or {}
      table.insert(exchange.pending, step)
    end
    local reply = module.on_request and module.on_request(exchange, step)
    if reply then
      return reply, number + 1
    end
  end
end

-- Returns a reply of our own as the policies so far would have left a backend's response.
function policies.on_reply(exchange, decided)
  local reply = MODULES.error_pages.replace(exchange, decided)
  exchange.status = reply.status
  for _, step in ipairs(exchange.pending or {}) do
    MODULES[step.module].on_response(exchange, step, headers.of_reply(reply))
  end
  return reply
end

function policies.on_response(exchange)
  local response = headers.of_response(exchange.txn)
  exchange.status = exchange.txn.f:status()
  for _, step in ipairs(exchange.pending) do
    local reply = MODULES[step.module].on_response(exchange, step, response)
    if reply then
      return reply
    end
  end
end

return policies
