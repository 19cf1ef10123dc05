import {badge, described, find, html, update} from './dom.js';
import {number, size} from './format.js';

/** The writer's and the store's state, the budget, the settings and the metrics. */
export function showStatus({writer, store, budgetBytes, metrics, settings}) {
  const held = metrics.dial_analytics_log_pending_body_bytes;
  const count = name => number(metrics[`dial_analytics_log_${name}`]);
  const state = name => badge(name, ['ok', 'up', 'memory'].includes(name) ? 'completed' : 'failed');
  update(find('#health'), ...described({
    'Writer': state(writer),
    'Usage store': state(store),
    'Open': count('entries_open'),
    'Deferred': count('entries_deferred'),
    'Waiting': count('entries_waiting'),
    'Written': count('entries_written_total'),
    'Dropped': count('entries_dropped_total'),
    'Bodies skipped': count('bodies_skipped_total'),
    'Body budget': budgetBytes
      ? html('label', {class: 'budget'}, `${size(held)} of ${size(budgetBytes)}`, html('progress', {value: held, max: budgetBytes}))
      : `${size(held)} held, no limit`,
  }));
  update(find('#settings'), ...described(settings));
  update(find('#metrics'), ...described(metrics));
}
