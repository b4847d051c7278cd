-- Reads what routing/documents.ts writes. A document never changes, so it is decoded once.
local Cache = require("cache")
local maps = require("maps")
local text = require("text")

local documents = {}

-- Documents are weighed, since each change of a backend's endpoints makes a new list of them all.
local GENERATION_BYTES = 2 * 1024 * 1024
local OVERHEAD_BYTES = 256

local lengths = setmetatable({}, { __mode = "k" })
local decoded = Cache.of_config(GENERATION_BYTES, function(document)
  return lengths[document] + OVERHEAD_BYTES
end)
-- A plan keeps its steps after the cache has dropped them. Other plans must get the same ones.
local in_memory = setmetatable({}, { __mode = "v" })

local function decode(next_token)
  local kind, payload = next_token()
  if kind == "s" then
    return text.from_hex(payload)
  elseif kind == "n" then
    return tonumber(payload)
  elseif kind == "t" or kind == "f" then
    return kind == "t"
  elseif kind == "e" then
    return nil
  end
  assert(kind == "l" or kind == "d", "a document is damaged")
  local result = {}
  for item in decode, next_token do
    if kind == "l" then
      result[#result + 1] = item
    else
      result[item] = decode(next_token)
    end
  end
  return result
end

local function read(id)
  local chunks = {}
  repeat
    local chunk = maps.documents:lookup(id .. "." .. #chunks + 1)
    if not chunk then
      return nil
    end
    local continues = chunk:sub(-1) == "~"
    chunks[#chunks + 1] = continues and chunk:sub(1, -2) or chunk
  until not continues
  local encoded = table.concat(chunks)
  local document = decode(encoded:gmatch("(%l)([^!]*)!"))
  in_memory[id], lengths[document] = document, #encoded
  return document
end

local function find(id)
  return in_memory[id] or read(id)
end

-- Nil if the document has been deleted.
function documents.get(id)
  return decoded:get(id, find)
end

return documents
