// The smallest host: a guard, an intruder, and what the guard does about him.
//
//   cc smallest.c $(pkg-config --cflags --libs picket)
#include <picket.h>
#include <stdio.h>

static pk_result spawn(pk_world *world, const char *npc, double x, double y) {
  pk_entry fields[] = {{pk_text("npc"), pk_text(npc)},
                       {pk_text("at"), pk_point((pk_vector){x, y, 0})}};
  pk_value table = pk_fields(&(pk_table){fields, 2});
  return pk_world_spawn(world, &table, NULL);
}

static pk_result play_a_second(pk_world *world) {
  pk_result result = pk_world_step(world, pk_world_tick_rate(world));
  uint32_t cursor = 0;
  for (const pk_agent_view *agent; (agent = pk_world_next_agent(world, &cursor));)
    printf("%s is at %.1f, %.1f with %.0f health: %s\n", agent->npc, agent->position.x,
           agent->position.y, agent->health, agent->state);
  return result;
}

int main(void) {
  pk_world *world;
  pk_result result = pk_world_create(&(pk_config){.seed = 1}, &world); // the stock pack alone
  if (!result) result = spawn(world, "guard", 10, 10);
  if (!result) result = spawn(world, "player", 18, 10);
  for (int second = 0; second < 4 && !result; second++) result = play_a_second(world);
  if (result) fprintf(stderr, "%s\n", world ? pk_world_failure(world) : "out of memory");
  pk_world_destroy(world);
  return result != PK_SUCCESS;
}
