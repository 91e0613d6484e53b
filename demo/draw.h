// The layers of the picture, from the bottom up.
#ifndef DEMO_DRAW_H
#define DEMO_DRAW_H

#include "view.h"

// Below this many screen points a metre, labels and trimmings would only be clutter.
#define DETAILED_ZOOM 9.0F

void draw_floor(view *view);
void draw_cones(view *view);
void draw_paths(view *view);
void draw_routes(view *view);
void draw_obstacles(view *view);
void draw_agents(view *view);
void draw_effects(view *view);
// In place of all the layers above.
void draw_portrait(view *view);
// The clock, the player's health and the notices.
void draw_status(view *view);
// The hovered agent, the errors and the help.
void draw_panels(view *view);

// What several layers use.

// In screen points; never too small to see.
float figure_radius(const view *view, const figure *figure);
void draw_health_bar(view *view, box area, const pk_agent_view *agent);
// Where the pointer is from the portrait's eyes, in halves of the screen, with Y upwards.
point portrait_pointer(const view *view);
// The dark plate that text stands on.
void draw_plate(view *view, box area, float opacity);

#endif
