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

-- Decodes the escapes of the characters in `wanted`, a Lua set.
function paths.decode_some(path, wanted)
  return (path:gsub("%%(%x%x)", function(digits)
    return string.char(tonumber(digits, 16)):match(wanted)
  end))
end

function paths.merge_slashes(path)
  return (path:gsub("//+", "/"))
end

-- Also returns whether a `..` had nothing left to remove.
function paths.remove_dots(path)
  if not path:find("/.", 1, true) then
    return path, false
  end
  local kept, climbs, segment = {}, false, nil
  for each in path:gmatch("/([^/]*)") do
    segment = each
    if segment == ".." then
      climbs = not table.remove(kept) or climbs
    elseif segment ~= "." then
      kept[#kept + 1] = segment
    end
  end
  kept[#kept + 1] = (segment == "." or segment == "..") and "" or nil
  return "/" .. table.concat(kept, "/"), climbs
end

-- As the most lenient backend would read it: decoded, with backslashes as slashes, and without
-- `;parameters`.
function paths.has_dot_segment(path)
  return (text.percent_decoded(path) .. "/"):find("[/\\]%.%.?[/\\;]") ~= nil
end

return paths
