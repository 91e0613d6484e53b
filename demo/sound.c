#include "sound.h"

#include <SDL.h>
#include <SDL_mixer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common.h"
#include "effects.h"

#define RATE 44100
#define CHANNELS 16
#define HEARING_METRES 70.0F
// A battle must not stack one sound on itself.
#define LEAST_GAP_MILLISECONDS 45

// A gliding tone mixed with filtered noise, dying away.
typedef struct {
  const char *event;
  float seconds, volume;
  float first_pitch, last_pitch;
  float noise;      // its share of the mix
  float brightness; // of the noise, from 0 to 1
} voice;

static const voice voices[] = {
    {"shot", 0.2F, 0.6F, 190, 50, 0.7F, 0.45F},
    {"swing", 0.16F, 0.3F, 500, 200, 0.95F, 0.2F},
    {"launched", 0.16F, 0.3F, 220, 440, 0.5F, 0.12F},
    {"impact", 0.08F, 0.35F, 700, 300, 0.5F, 0.5F},
    {"blast", 0.9F, 0.9F, 80, 25, 0.7F, 0.05F},
    {"reloading", 0.06F, 0.2F, 1400, 900, 0.6F, 0.8F},
    {"hurt", 0.12F, 0.4F, 170, 90, 0.2F, 0.2F},
    {"died", 0.55F, 0.4F, 260, 55, 0.1F, 0.1F},
    {"seen", 0.2F, 0.2F, 620, 990, 0, 1},
    {"used", 0.14F, 0.35F, 130, 95, 0.35F, 0.1F},
    {"reloaded", 0.22F, 0.2F, 660, 880, 0, 1},
    {"reload_failed", 0.35F, 0.3F, 220, 150, 0, 1},
};

struct sound {
  struct {
    Sint16 *samples; // stereo
    Mix_Chunk *chunk;
    Uint64 last_played;
  } clips[COUNT(voices)];
};

static void synthesise(const voice *voice, Sint16 *samples, size_t frames) {
  uint32_t random = 1;
  float phase = 0, noise = 0;
  for (size_t i = 0; i < frames; i++) {
    float part = (float)i / (float)frames;
    random = random * 1664525U + 1013904223U;
    noise += ((float)(random >> 16) / 32768 - 1 - noise) * voice->brightness;
    phase += (voice->first_pitch + (voice->last_pitch - voice->first_pitch) * part) * TURN / RATE;
    float wave = sinf(phase) * (1 - voice->noise) + noise * voice->noise / sqrtf(voice->brightness);
    float envelope = fminf((float)i / 80, 1) * (1 - part) * (1 - part) * (1 - part);
    samples[2 * i] = samples[2 * i + 1] =
        (Sint16)(clamp(wave * envelope * voice->volume, -1, 1) * INT16_MAX);
  }
}

sound *sound_open(void) {
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0 ||
      Mix_OpenAudioDevice(RATE, AUDIO_S16SYS, 2, 1024, NULL, 0) != 0) {
    fprintf(stderr, "picket: no sound device (%s); carrying on in silence\n", SDL_GetError());
    return NULL;
  }
  Mix_AllocateChannels(CHANNELS);
  sound *sound = allocate(1, sizeof *sound);
  for (size_t i = 0; i < COUNT(voices); i++) {
    size_t frames = (size_t)(voices[i].seconds * RATE);
    Sint16 *samples = sound->clips[i].samples = allocate(2 * frames, sizeof *samples);
    synthesise(&voices[i], samples, frames);
    sound->clips[i].chunk =
        Mix_QuickLoad_RAW((Uint8 *)samples, (Uint32)(2 * frames * sizeof *samples));
  }
  return sound;
}

void sound_close(sound *sound) {
  if (!sound) return;
  for (size_t i = 0; i < COUNT(voices); i++) {
    Mix_FreeChunk(sound->clips[i].chunk);
    free(sound->clips[i].samples);
  }
  Mix_CloseAudio();
  free(sound);
}

static bool play(Mix_Chunk *chunk, const pk_value *event, point listener) {
  point at;
  if (!event_point(event, "position", &at) && !event_point(event, "from", &at)) at = listener;
  float nearness = 1 - distance(at, listener) / HEARING_METRES;
  int channel = nearness > 0 ? Mix_GroupAvailable(-1) : -1;
  if (channel < 0) return false;
  float side = clamp(2 * (at.x - listener.x) / HEARING_METRES, -0.7F, 0.7F), level = 254 * nearness;
  Mix_SetPanning(channel, (Uint8)(level * fminf(1 - side, 1)), (Uint8)(level * fminf(1 + side, 1)));
  return Mix_PlayChannel(channel, chunk, 0) >= 0;
}

void sound_take_event(sound *sound, const pk_value *event, point listener) {
  const char *name = field_text(event, "name", "");
  for (size_t i = 0; sound && i < COUNT(voices); i++) {
    if (strcmp(name, voices[i].event) != 0) continue;
    Uint64 now = SDL_GetTicks64();
    if (now - sound->clips[i].last_played >= LEAST_GAP_MILLISECONDS &&
        play(sound->clips[i].chunk, event, listener))
      sound->clips[i].last_played = now;
  }
}
