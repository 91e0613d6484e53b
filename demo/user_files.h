// Files that the program keeps for a game, in the user's data folder.
#ifndef DEMO_USER_FILES_H
#define DEMO_USER_FILES_H

#include <stdbool.h>
#include <stddef.h>

// Such as ".../picket/compound-1a2b3c4d.save" for the ending "save". Games in folders of the same
// name get different files. If there is no data folder it is false, and SDL_GetError says why.
bool user_file(char *path, size_t size, const char *game_folder, const char *ending);

#endif
