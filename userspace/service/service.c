// SPDX-License-Identifier: GPL-2.0
#include "service/service.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "service/claim.h"
#include "service/mounts.h"
#include "service/sampler.h"
#include "service/scrub.h"
#include "service/trainer.h"
#include "service/worth.h"
#include "util/child.h"

/* Records gather for this long; the module's buffer holds 80 MB/s at this pace. */
static constexpr int BATCH_MS = 50;

struct service {
	struct fr_filter *filter;
	struct fr_shelf *shelf;
	struct fr_models models;
	struct fr_sampler sampler;
	struct fr_trainer trainer;
	gint64 prune_at;
	int signals;
	bool stopping;
	bool lending;
	bool disk_failed;
};

static bool shelve(struct service *service, const struct fr_take *take)
{
	g_autoptr(GError) error = nullptr;

	/* Once is enough to say that the disk is full. */
	if (!fr_shelf_add(service->shelf, take, g_get_real_time(), &error) && !service->disk_failed)
		fr_warn("%s", error->message);
	service->disk_failed = error;
	service->prune_at = 0;
	return !error;
}

static void run_ended(const struct fr_take *take, void *data)
{
	struct service *service = data;
	const struct fr_model *model = fr_models_learned(&service->models);
	const struct fr_sketch sketch = fr_take_sketch(take);
	gint64 latest = 0;
	const u32 earlier = fr_shelf_count(service->shelf, &sketch, &latest);
	const bool is_new = earlier < FR_RUNS_PER_COMMAND;
	const bool lacking = !model || fr_worth_is_lacking(model, take->records);

	fr_pace_saw_run(&service->sampler.pace, is_new);
	if (!is_new && !lacking && g_get_real_time() - latest < FR_REFRESH)
		return;
	/* A second and a third run show what of the first was chance. */
	if (shelve(service, take) && (lacking || (earlier && is_new)))
		fr_trainer_notify(&service->trainer, g_get_monotonic_time());
}

static void take_signals(struct service *service)
{
	struct signalfd_siginfo info;

	while (read(service->signals, &info, sizeof(info)) == sizeof(info)) {
		if (info.ssi_signo == SIGUSR1) {
			fr_sampler_stop(&service->sampler);
			service->sampler.pace = fr_pace_start(service->sampler.pace.share);
			fr_trainer_hurry(&service->trainer);
		} else if (info.ssi_signo == FR_LEND_SIGNAL) {
			service->lending = true;
		} else if (info.ssi_signo != SIGCHLD) {
			service->stopping = true;
		}
	}
}

/* With nothing under way there is no timeout, so an idle machine stays idle. */
static void wait_until(struct service *service, gint64 time)
{
	const gint64 ms = (time - g_get_monotonic_time()) / 1000 + 1;
	enum { SIGNALS, RECORDING };
	struct pollfd events[] = {
		[SIGNALS] = { service->signals, POLLIN },
		[RECORDING] = { service->sampler.recording ? service->sampler.recording->fd : -1, POLLIN },
	};

	poll(events, G_N_ELEMENTS(events), time == FR_NEVER ? -1 : (int)CLAMP(ms, 0, G_MAXINT));
	if (events[RECORDING].revents)
		poll(events, RECORDING, BATCH_MS);
	if (events[SIGNALS].revents)
		take_signals(service);
}

/* Returns when to look again.  The shelf goes by the wall clock, and a contest may be reading it. */
static gint64 forget_old_runs(struct service *service, gint64 now)
{
	const gint64 wall = g_get_real_time();

	if (service->trainer.child)
		return FR_NEVER;
	if (wall >= service->prune_at)
		service->prune_at = fr_shelf_prune(service->shelf, wall);
	return service->prune_at == FR_NEVER ? FR_NEVER : now + service->prune_at - wall;
}

static bool serve(struct service *service, GError **error)
{
	while (!service->stopping && !service->lending) {
		const gint64 now = g_get_monotonic_time();
		gint64 sample_at, train_at, forget_at;

		if (!fr_sampler_step(&service->sampler, now, &sample_at, error))
			return false;
		train_at = fr_trainer_step(&service->trainer, now);
		forget_at = forget_old_runs(service, now);
		wait_until(service, MIN(MIN(sample_at, train_at), forget_at));
	}
	return true;
}

static int catch_signals(GError **error)
{
	static const int caught[] = { SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGUSR1, FR_LEND_SIGNAL };

	return fr_signals_catch(caught, G_N_ELEMENTS(caught), nullptr, error);
}

static bool prepare(struct service *service, GError **error)
{
	struct fr_scrubbed scrubbed;

	fr_shelf_tidy(service->shelf);
	fr_shelf_prune(service->shelf, g_get_real_time());
	if (!fr_scrub_if_due(service->shelf, &service->models, service->filter, &scrubbed, error))
		return false;
	if (scrubbed.runs || scrubbed.model)
		fr_warn("removed excluded names from %u runs%s", scrubbed.runs,
			scrubbed.model ? " and the model" : "");
	fr_trainer_init(&service->trainer, service->shelf, &service->models, g_get_monotonic_time());
	if (scrubbed.model)
		fr_trainer_hurry(&service->trainer);
	return true;
}

static bool can_see_mounts(const struct fr_config *config, GError **error)
{
	g_autofree char *text = fr_mounts_text("/proc", 1);

	return text || !config->mounts->len ||
	       fr_fail(error, "cannot read /proc/1/mountinfo, which the rules for mounts need");
}

/* Everything from the folder is read anew each time, for a borrower may have changed it. */
static bool work(struct service *service, const struct fr_config *config, const char *state,
		 GError **error)
{
	g_autofree char *runs = g_build_filename(state, FR_RUNS, nullptr);
	bool ok;

	service->shelf = fr_shelf_open(runs, config, error);
	if (!service->shelf)
		return false;
	fr_models_open(&service->models, state);

	ok = prepare(service, error) && serve(service, error);

	fr_sampler_stop(&service->sampler);
	fr_trainer_clear(&service->trainer);
	fr_models_close(&service->models);
	fr_shelf_free(service->shelf);
	return ok;
}

bool fr_service_run(const struct fr_config *config, const char *state, GError **error)
{
	g_autofree char *stats = fr_module_read(FR_DEBUGFS "/stats", error);
	struct service service = {};
	int claim;
	bool ok;

	if (!stats || !can_see_mounts(config, error))
		return false;
	service.signals = catch_signals(error);
	claim = service.signals < 0 ? -1 : fr_claim_for_service(state, error);
	if (claim < 0)
		return false;
	service.filter = fr_filter_new(config, state);
	service.sampler = (struct fr_sampler){ config, service.filter, run_ended, &service,
					       fr_pace_start(config->overhead) };
	do {
		service.lending = false;
		service.prune_at = 0;
		ok = work(&service, config, state, error);
	} while (ok && !service.stopping && (ok = fr_claim_lend(claim, error)));
	fr_filter_free(service.filter);
	return ok;
}
