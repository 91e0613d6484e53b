---@meta
-- What scripts can use, for editors. docs/scripting.md and docs/trees.md explain it.

---@alias Position Vector|Agent|Prop|Sensed|number[]|{ x: number, y: number, z?: number }
---@alias Status "running"|"success"|"failure"
---@alias ExitReason "success"|"failure"|"aborted"|"reloaded"|"removed"|"error"
---@alias AgentState "idle"|"patrol"|"alerted"|"combat"|"fleeing"|"taking_cover"|"dead"
---@alias Side Agent|integer|string an agent's team, a team's number, or its name

---@class Vector
---@field x number
---@field y number
---@field z number
---@field length fun(self: Vector): number
---@field distance fun(self: Vector, other: Position): number
---@field dot fun(self: Vector, other: Position): number
---@field normalized fun(self: Vector): Vector
---@field angle fun(self: Vector): number
---@field rotated fun(self: Vector, degrees: number): Vector
---@operator add(Position): Vector
---@operator sub(Position): Vector
---@operator mul(number): Vector
---@operator div(number): Vector
---@operator unm: Vector

---What an agent remembers of another, or of a noise.
---@class Sensed
---@field valid boolean
---@field position Vector where it was last sensed
---@field time number
---@field distance number
---@field agent Agent of a contact
---@field visible boolean of a contact
---@field hostile boolean of a contact
---@field strength number of a noise

---@class Hit
---@field amount number
---@field from Vector
---@field attacker? Agent
---@field weapon? string

---@class Agent
---@field id integer
---@field valid boolean
---@field alive boolean
---@field name? string
---@field npc string
---@field profile? string
---@field kind string
---@field team integer
---@field state AgentState
---@field memory table
---@field position Vector
---@field velocity Vector
---@field facing number
---@field radius number
---@field height number
---@field stance "standing"|"crouching"
---@field post Vector
---@field post_facing number
---@field health number
---@field max_health number
---@field hurt_at? number
---@field weapon? string
---@field ammo? integer
---@field loaded? integer
---@field target? Sensed
---@field noise? Sensed
---@field move_status Status|"idle"
---@field move_failure? string
---@field move_to fun(self: Agent, to: Position, options?: { speed?: number, within?: number }): Status, string?
---@field follow_route fun(self: Agent, options?: { route?: string, speed?: number }): Status, string?
---@field drive fun(self: Agent, velocity: Position)
---@field stop fun(self: Agent)
---@field teleport fun(self: Agent, to: Position)
---@field face fun(self: Agent, toward?: Position|number)
---@field wake fun(self: Agent, seconds?: number)
---@field can_see fun(self: Agent, what: Position): boolean
---@field contacts fun(self: Agent): Sensed[]
---@field distance_to fun(self: Agent, place: Position): number
---@field is_hostile_to fun(self: Agent, other: Side): boolean
---@field attack fun(self: Agent, weapon_or_place: string|Position, place?: Position): boolean, string?
---@field damage fun(self: Agent, amount: number, how?: { attacker?: Agent, from?: Position, weapon?: string }): number
---@field use fun(self: Agent, prop: Prop): boolean, string?

---@class Prop
---@field id integer
---@field valid boolean
---@field name? string
---@field prefab string
---@field position Vector
---@field angle number
---@field height number
---@field door boolean
---@field key? string
---@field solid boolean
---@field memory table

---@class Event
---@field name string
---@field time number
---@field [string] any

---@class Volume
---@field name? string
---@field from Vector
---@field to Vector
---@field music? table<string, string>

---@class Path
---@field length number
---@field points Vector[]

---@class RayHit
---@field position Vector
---@field agent? Agent
---@field prop? Prop

---@class Node

---@class NodeOptions
---@field id? string

---@class GuardOptions: NodeOptions
---@field abort? "both"|"self"|"lower"|"none"
---@field retry? number

---@class Trees
---@field sequence fun(children: table): Node
---@field selector fun(children: table): Node
---@field parallel fun(children: table): Node
---@field random fun(children: table): Node
---@field utility fun(options: table): Node
---@field when fun(condition: AgentState|(fun(agent: Agent): any), node: Node, options?: GuardOptions): Node
---@field cooldown fun(seconds: number, node: Node, options?: GuardOptions): Node
---@field timeout fun(seconds: number, node: Node, options?: NodeOptions): Node
---@field limit fun(times: integer, node: Node, options?: NodeOptions): Node
---@field loop fun(node: Node, options?: { id?: string, times?: integer }): Node
---@field invert fun(node: Node, options?: NodeOptions): Node
---@field use fun(behavior: string, options?: NodeOptions): Node

---@class TeamFilter
---@field team? Side
---@field hostile_to? Side

---@class NearOptions: TeamFilter
---@field dead? boolean
---@field limit? integer
---@field facing? number
---@field width? number

---@class RayOptions: TeamFilter
---@field ignore? Agent
---@field agents? boolean

---@class Ai: Definers
---@field bt Trees
---@field act table<string, fun(params?: table): Node>
---@field behavior fun(name: string): fun(branches: table)
---@field memory table
---@field settings { tick_rate: integer, weapons: boolean }
---@field now fun(): number
---@field random fun(low?: integer, high?: integer): number
---@field log fun(...: any)
---@field vector fun(x: number|Position, y?: number, z?: number): Vector
---@field is_position fun(value: any): boolean
---@field definition fun(kind: "npc"|"profile"|"weapon"|"prefab", name?: string): table?
---@field input fun(name: string): any
---@field spawn fun(what: SpawnInput|PlacementInput): any
---@field remove fun(what: Agent|Prop)
---@field agent fun(name_or_id: string|integer): Agent?
---@field agents fun(): Agent[]
---@field near fun(at: Position, radius: number, options?: NearOptions): Agent[]
---@field line_of_sight fun(from: Position, to: Position): boolean
---@field raycast fun(from: Position, to: Position, options?: RayOptions): RayHit?
---@field find_path fun(from: Position, to: Position, options?: { npc?: string }): Path?, string?
---@field noise fun(noise: { at?: Position, source?: Agent, loudness?: number, alarm?: boolean })
---@field emit fun(name: string, data?: table)
---@field after fun(seconds: number, name: string, data?: table)
---@field marker fun(name: string): Vector
---@field volumes fun(at?: Position): Volume[]
---@field prop fun(name: string): Prop?
---@field props fun(filter?: { prefab?: string, near?: Position, radius?: number }): Prop[]
ai = {}
