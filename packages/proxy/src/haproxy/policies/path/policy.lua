local paths = require("paths")
local templates = require("templates")
local text = require("text")

-- Judged as the most lenient backend would read it: decoded, and with backslashes as slashes.
local function has_dot_segment(path)
  return (text.percent_decoded(path) .. "/"):find("[/\\]%.%.?[/\\]")
end

return {
  on_request = function(exchange, step)
    local http = exchange.txn.http
    local path = step.change and paths.changed(exchange:path(), step.change)
      or templates.path(exchange, step)
    if not step.change and has_dot_segment(path) then
      return { status = 400 }
    end
    assert(http:req_set_path(path), "a path does not fit in the buffer")
    local query = step.query and templates.query(exchange, step.query) or ""
    if query ~= "" then
      local own = exchange.original.search:sub(2)
      query = own == "" and query or query .. "&" .. own
      assert(http:req_set_query(query), "a query does not fit in the buffer")
    end
  end,
}
