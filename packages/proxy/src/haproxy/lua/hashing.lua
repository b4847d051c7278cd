-- Picks the endpoint for a backend that is balanced by a hash. It runs in the backend itself, so
-- that it holds for every route; see program/tuning.ts.
local documents = require("documents")
local endpoints = require("endpoints")
local Exchange = require("exchange")
local Original = require("original")
local templates = require("templates")

local hashing = {}

function hashing.pick_server(txn)
  local tuning = documents.get(txn:get_var("txn.hash_key"))
  local exchange = Exchange.new(txn, 0, "http")
  exchange.original = Original.of(exchange)
  local key = tuning and templates.line(exchange, tuning.key) or ""
  if key ~= "" then
    endpoints.use(exchange, endpoints.by_hash(exchange, txn:get_var("txn.backend"), key))
  end
end

return hashing
