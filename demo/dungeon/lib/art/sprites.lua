-- Pixel art, facing east. A character that the palette lacks is clear.

local PALETTE = {
  k = 0x14101c,
  w = 0xf1ecdc,
  g = 0xa9a492,
  s = 0xc9d3e0,
  S = 0x7d8aa0,
  b = 0x4f9be0,
  B = 0x2d5c9c,
  r = 0xe5484d,
  R = 0x8f2a35,
  y = 0xffd36b,
  Y = 0xc48a2c,
  n = 0x94603a,
  N = 0x593723,
  e = 0x7fc25a,
  E = 0x3f7a3c,
  p = 0x9a6bdc,
  P = 0x523a85,
  c = 0x7ff0e6,
  C = 0x2a9a9c,
  D = 0x1c4f5c,
  o = 0xff9440,
  f = 0xd9805c,
  F = 0xa2523e,
}

local ART = {
  hero = [[
...rrr......
..rRkkkkk...
..Rksssssk..
...kssssssk.
...ksSkkkkk.
...ksSkckck.
...kSSssssk.
..kBkkkkkk..
.kBBbbbbbsk.
.kBkbbybbSk.
.kBkNNyNNk..
..kkSSkSSk..
...kNNkNNk..]],
  skeleton = [[
...kkkkkk...
..kwwwwwwk..
..kwwwwwwwk.
..kwwkkwkkk.
..kgwkrwkrk.
...kgwwwwwk.
....kwkwkk..
..kkkkgkkk..
.kwkwwwwwkwk
.kgkkkgkkkgk
..k.kwwwk.k.
...kwkkkwk..
...kgk.kgk..]],
  archer = [[
.....kkk....
...kkNNNkk..
.kkkNnnnnNkk
keekneeeeeke
.kEeeeykeykk
..kkEeeeeek.
...kEewkwek.
...kkkkkkk..
..keNnnnnNek
..kENnYnnNEk
...kkNNNNkk.
....kEkkEk..]],
  bat = [[
kk....k..k....kk
kpk..kPkkPk..kpk
kppkkkPPPPkkkppk
kpPpppPrPrpppPpk
.kPkPpPPPPpPkPk.
..k.kkkwkwkk.k..
.......k.k......]],
  bat_down = [[
......k..k......
.....kPkkPk.....
...kkkPPPPkkk...
..kpppPrPrpppk..
.kppPpPPPPpPppk.
.kpPkkkwkwkkPpk.
.kkk...k.k..kkk.]],
  shade = [[
.....kkk....
....kCCCk...
...kCCCCCk..
..kCCkkkkCk.
..kCDkckckk.
..kCDkkkkkk.
..kCCDkkkCk.
.kCCCCCCCCCk
.kCDCCcCCDCk
.kDDCCCCCDDk
..kDDCDCDDk.
..kDkDDkDDk.
...k.kk.kk..]],
  brute = [[
....kk......kk....
...kwk.kkkk.kwk...
...kwgkffffkgwk...
....kkffffffkk....
.....kffykfyk.....
..kkkkFffffffkkk..
.kffffkFwkkwkfffk.
kffffffkkkkkfffffk
kfFfffffffffffFffk
kfFkFffffffffFkFfk
kffkFFffffffFFkffk
kFFkkNNNyyNNNkkFFk
.kk.knnnnnnnnk.kk.
....kFFkNNkFFk....
....kFFk..kFFk....
...kkkkk..kkkkk...]],
  lich = [[
.....y...yy...y.....
.....yy.yyyy.yy.....
.....yyyyrryyyy.....
.....kYYYYYYYYk.....
....kPwwwwwwwwPk....
...kPPwwwwwwwwPPk...
...kPPwkkwwkkwPPk...
...kPPwkcwwkcwPPk...
...kPPgwwkkwwgPPk...
..kkPPPgwwwwgPPPkk..
.kyyYPPkwkkwkPPYyyk.
kpppYYPPkkkkPPYYpppk
kppPppppPyyPppppPppk
kpPkppppPrrPppppkPpk
kpPkPpppPyyPpppPkPpk
kwwkPpppPPPPpppPkwwk
kwgkPPppPYYPppPPkgwk
.kkkPPppPYYPppPPkkk.
..kPPPppPYYPppPPPk..
..kPPpppPYYPpppPPk..
.kPPPPpPPYYPPpPPPPk.
.kPkkPPkkPPkkPPkkPk.
..k..kk..kk..kk..k..]],
  chest = [[
.kkkkkkkkkk.
knYnnnnnnYnk
knYnnnnnnYnk
kNYNNyyNNYNk
kkkkkyykkkkk
knYnnYYnnYnk
knYnnnnnnYnk
kNYNNNNNNYNk
.kkkkkkkkkk.]],
  chest_open = [[
.kkkkkkkkkk.
kNYNNNNNNYNk
kNkkkkkkkkNk
kNkkkkkkkkNk
kYYYYYYYYYYk
knYnnYYnnYnk
knYnnnnnnYnk
kNYNNNNNNYNk
.kkkkkkkkkk.]],
  stairs = [[
SSSSSSSSSSSSSS
SyyyyyyyyyyyyS
SYYYYYYYYYYYYS
SkyyyyyyyyyykS
SkYYYYYYYYYYkS
SkknnnnnnnnkkS
SkkNNNNNNNNkkS
SkkknnnnnnkkkS
SkkkNNNNNNkkkS
SkkkkkkkkkkkkS
SkkkkNNNNkkkkS
SkkkkkkkkkkkkS
SSSSSSSSSSSSSS]],
  gate = [[
.s..s..ss..s..s.
.S..S..SS..S..S.
ssssssssssssssss
kSkkSkkSSkkSkkSk
.S..S..SS..S..S.
.S..S..SS..S..S.
.S..S..SS..S..S.
.S..S..rr..S..S.
.S..S..rr..S..S.
.S..S..SS..S..S.
.S..S..SS..S..S.
ssssssssssssssss
kSkkSkkSSkkSkkSk
.S..S..SS..S..S.
.S..S..SS..S..S.
.k..k..kk..k..k.]],
  torch = "..o..\n.oyo.\n.oyo.\n.ywy.\nkSSSk\n.kNk.\n.kNk.\n..k..",
  fire = [[
.....o......
....oo...o..
...ooyo.oo..
..ooyyoooo..
..oyyyyyoo..
.ooyywwyyoo.
.oyywwwwyyo.
.NNnywwynNN.
SNnnNNNNnnNS
SSkSSkkSSkSS]],
  skull = ".www.\nwwwww\nwkwkw\n.www.\n.g.g.",
  bones = ".....w.\n.....ww\n....w..\n...w...\n..g....\nww.....\n.w.....",
  diamond = ".cwcc.\ncwcccC\n.cccC.\n..cC..",
  potion = "..nn..\n..ss..\n.srrs.\nsrwrrs\nsrrrRs\n.sRRs.",
  sword = "......ws\n.....wsS\n....wsS.\n.y.wsS..\n..ysS...\n..nY....\n.n..Y...\nY.......",
  bow = "..nnw...\n....n...\n..w..n..\ngggggnss\n..w..n..\n..w..n..\n....n...\n..nnw...",
  ricochet = "....ccc\nc....cc\n.c..c.c\n.c..c..\n..cc...\n..cc...\nSSSSSSS",
  pierce = "..R....\n..r..w.\n..r...w\nwwwwwww\n..r...w\n..r..w.\n..R....",
  reach = "......w\n.....ws\n....ws.\n...ws..\ny.ws...\n.ys....\nn.y....",
  double = ".w...w.\n.s...s.\n.s...s.\n.s...s.\nyyy.yyy\n.n...n.\n.Y...Y.",
  damage = "...o...\n..oyo..\n.ooyoo.\nooyyyoo\n.rooor.\n..ror..\n...r...",
  health = ".rr.rr.\nrwrrrrr\nrrrrrrr\nrrrrrrR\n.rrrrR.\n..rrR..\n...R...",
  speed = "w.nnn..\nwwnnn..\n.wnnn..\n..nnn..\n..nnnnn\n..nnnnn\n..NNNNN",
  multishot = "e..e..e\ne..e..e\n.g.g.g.\n.g.g.g.\n..ggg..\n..ggg..\n...n...",
  title = [[
yyyy..yy.yy.yy..y..yyyy.yyyyy..yyy..yy..y
yy.yy.yy.yy.yyy.y.yy....yy....yy.yy.yyy.y
yy.yy.yy.yy.yyyyy.yy....yy....yy.yy.yyyyy
oo.oo.oo.oo.ooooo.oo.oo.oooo..oo.oo.ooooo
oo.oo.oo.oo.oo.oo.oo.oo.oo....oo.oo.oo.oo
rr.rr.rr.rr.rr..r.rr.rr.rr....rr.rr.rr..r
rrrr...rrr..rr..r..rrrr.rrrrr..rrr..rr..r]],
}

local ROWS = {}
for name, text in pairs(ART) do
  ROWS[name] = {}
  for row in text:gmatch "[^\r\n]+" do
    table.insert(ROWS[name], row)
  end
end

local sprites = { PIXEL = 0.125 } -- metres

---@param name string
---@return number metres
function sprites.height(name)
  return #(ROWS[name] or ROWS.skeleton) * sprites.PIXEL
end

---Makes a shape into a sprite around a place. A monster with no art of its own is a skeleton.
---@param name string
---@param at Position
---@param shape? table its other fields
---@return SceneShape
function sprites.at(name, at, shape)
  shape = shape or {}
  shape[1], shape.at, shape.rows, shape.palette = "grid", at, ROWS[name] or ROWS.skeleton, PALETTE
  shape.cell = shape.cell or sprites.PIXEL
  return shape
end

return sprites
