import {find, html, update} from './dom.js';
import {moment, money, number} from './format.js';

/** The server's totals. They are summed there, so they cover the entries that have left the list too. */
export function showSpend({spend, collects, metrics, settings}) {
  const missed = Object.entries(metrics).some(([name, count]) => count > 0 && /sink_entries_dropped_total.*InspectorSink/.test(name));
  update(find('#period'), collects
    ? `In ${settings['analytics.currency']}, of all entries that this server has written since ${moment(new Date(spend.since))}.`
    : 'Nothing is counted, because gateway.inspectorEntries is 0.',
  ...missed ? [html('span', {class: 'bad'}, ' The inspector fell behind and missed entries, so the log has more.')] : []);
  update(find('#totals'),
    row(spend, 'All projects', 'all'),
    ...spend.projects.toSorted(dearestFirst).flatMap(project => [
      row(project, project.name || '(no project)', 'project'),
      ...project.deployments.toSorted(dearestFirst).map(deployment => row(deployment, deployment.name || '(no deployment)', 'deployment')),
    ]));
}

const dearestFirst = (one, other) => other.cost - one.cost;

function row(sum, name, level) {
  const figure = text => html('td', {class: 'number'}, text);
  return html('tr', {class: level},
    html('td', {class: 'text', title: name}, name),
    figure(number(sum.calls)), figure(number(sum.tokens)), figure(money(sum.cost)), figure(number(sum.unpriced)));
}
