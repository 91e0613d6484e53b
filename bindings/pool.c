#include "pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define CHUNK 64

struct pk_pool {
  pthread_mutex_t lock;
  pthread_cond_t started, finished;
  pthread_t workers[PK_MAX_THREADS];
  uint32_t worker_count, busy;
  uint64_t job; // counts the jobs so far
  bool closing;
  pk_task task;
  void *context;
  uint32_t count;
  atomic_uint next;
};

static void take_chunks(pk_pool *pool) {
  for (uint32_t begin; (begin = atomic_fetch_add(&pool->next, CHUNK)) < pool->count;)
    pool->task(pool->context, begin, pool->count - begin < CHUNK ? pool->count : begin + CHUNK);
}

static void *work(void *self) {
  pk_pool *pool = self;
  pthread_mutex_lock(&pool->lock);
  for (uint64_t done = 0;; done++) {
    while (pool->job == done && !pool->closing) pthread_cond_wait(&pool->started, &pool->lock);
    if (pool->closing) break;
    pthread_mutex_unlock(&pool->lock);
    take_chunks(pool);
    pthread_mutex_lock(&pool->lock);
    if (--pool->busy == 0) pthread_cond_signal(&pool->finished);
  }
  pthread_mutex_unlock(&pool->lock);
  return NULL;
}

pk_pool *pk_pool_create(uint32_t threads) {
  pk_pool *pool = calloc(1, sizeof *pool);
  if (!pool) return NULL;
  pthread_mutex_init(&pool->lock, NULL);
  pthread_cond_init(&pool->started, NULL);
  pthread_cond_init(&pool->finished, NULL);
  while (pool->worker_count + 1 < threads &&
         !pthread_create(&pool->workers[pool->worker_count], NULL, work, pool))
    pool->worker_count++;
  return pool;
}

void pk_pool_destroy(pk_pool *pool) {
  if (!pool) return;
  pthread_mutex_lock(&pool->lock);
  pool->closing = true;
  pthread_cond_broadcast(&pool->started);
  pthread_mutex_unlock(&pool->lock);
  for (uint32_t i = 0; i < pool->worker_count; i++) pthread_join(pool->workers[i], NULL);
  pthread_cond_destroy(&pool->started);
  pthread_cond_destroy(&pool->finished);
  pthread_mutex_destroy(&pool->lock);
  free(pool);
}

void pk_pool_run(void *self, uint32_t count, pk_task task, void *context) {
  pk_pool *pool = self;
  if (count <= 2 * CHUNK) {
    task(context, 0, count);
    return;
  }
  pthread_mutex_lock(&pool->lock);
  pool->task = task;
  pool->context = context;
  pool->count = count;
  pool->next = 0;
  pool->busy = pool->worker_count;
  pool->job++;
  pthread_cond_broadcast(&pool->started);
  pthread_mutex_unlock(&pool->lock);
  take_chunks(pool);
  pthread_mutex_lock(&pool->lock);
  while (pool->busy) pthread_cond_wait(&pool->finished, &pool->lock);
  pthread_mutex_unlock(&pool->lock);
}
