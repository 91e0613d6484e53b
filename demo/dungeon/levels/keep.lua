-- Bare ground, on which each run builds its own walls.
return { size = { 130, 98 } }
