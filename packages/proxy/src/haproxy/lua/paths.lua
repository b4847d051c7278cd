local text = require("text")

local paths = {}

-- With no `prefix` the whole path is replaced. A path outside the prefix stays as it is.
function paths.changed(path, change)
  if not change.prefix then
    return change.value
  end
  if not text.starts_with(text.comparable_path(path) .. "/", change.prefix .. "/") then
    return path
  end
  local rest = path:sub(#change.prefix + 1)
  -- The frontier keeps a run of slashes from being read again from each of them.
  return rest == "" and change.value or change.value:gsub("%f[/]/+$", "") .. rest
end

return paths
