// Sound effects, synthesised at start-up.
#ifndef DEMO_SOUND_H
#define DEMO_SOUND_H

#include "geometry.h"

typedef struct sound sound;

// With no sound device it says so on stderr and gives null, which the other calls accept.
sound *sound_open(void);
void sound_close(sound *sound);
// Plays the event's sound, if it has one, as heard from a point on the ground.
void sound_take_event(sound *sound, const pk_value *event, point listener);

#endif
