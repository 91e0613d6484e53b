// The layers of the picture, from the bottom up.
#ifndef DEMO_DRAW_H
#define DEMO_DRAW_H

#include "view.h"

// Below this many screen points a metre, labels and trimmings would only be clutter.
#define DETAILED_ZOOM 9.0F
#define SCREEN_EDGE 12.0F
#define BAR_HEIGHT 30.0F

void draw_floor(view *view);
// Part of the floor. False unless the whole picture was drawn.
bool draw_tiles(view *view);
void draw_cones(view *view);
void draw_paths(view *view);
void draw_routes(view *view);
void draw_obstacles(view *view);
// Where pods are about to land, and the hulls of those that have.
void draw_landing_places(view *view);
void draw_agents(view *view);
void draw_effects(view *view);
// Pods in the air, and their dust.
void draw_landings(view *view);
void draw_tasks(view *view);
void draw_beacons(view *view);
// In place of all the layers above.
void draw_portrait(view *view);
void draw_flash(view *view);
void draw_speech(view *view);
// Over the speech, since a report is the player's to stop.
void draw_reports(view *view);
void draw_decision(view *view);
// The state of the most roused compound.
void draw_badge(view *view);
// The clock, the player's health and the notices.
void draw_status(view *view);
void draw_outcome(view *view);
// The hovered agent, the errors and the help.
void draw_panels(view *view);

// What several layers use.

// In screen points; never too small to see.
float figure_radius(const view *view, const figure *figure);
// Where an agent is on the screen, or off it. False if it is gone, or lies dead in view.
bool locate_agent(const view *view, int64_t id, point *at, float *radius);
void draw_health_bar(view *view, box area, const pk_agent_view *agent);
// Where the pointer is from the portrait's eyes, in halves of the screen, with Y upwards.
point portrait_pointer(const view *view);
// The dark plate that text stands on.
void draw_plate(view *view, box area, float opacity);
// A short label on a plate, around its middle. An empty one draws nothing.
void draw_tag(view *view, point at, uint32_t color, const char *text);
point tag_size(view *view, const char *text);
// The screen, less its edges and the bars along its top and bottom.
box clear_area(const view *view);
// An icon, around its middle.
void draw_radio(view *view, point at, color color);
// `at` is on the screen, and `part` is how much of the effect's life has passed.
void draw_dust(view *view, point at, float metres, float part);
void draw_debris(view *view, point at, float part);

static inline float ease_out(float part) { return 1 - (1 - part) * (1 - part) * (1 - part); }

#endif
