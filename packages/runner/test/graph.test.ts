import { graphProblems } from '@rowline/runner';
import { expect, test } from 'vitest';

const source = (id, outputs, more = {}) => ({ id, role: 'source', outputs, ...more });
const step = (id, outputs) => ({ id, role: 'transform', outputs });
const sink = (id, more = {}) => ({ id, role: 'sink', ...more });
const diamond = (streaming) => [source('in', ['t', 'out'], { streaming }), step('t', ['out']), sink('out')];
const two = (first, second) => [source('a', ['x'], first), sink('x'), source('b', ['y'], second), sink('y')];

test.each([
  ['no nodes', [], /no nodes/],
  ['an id used twice', [source('in', ['out']), sink('out'), sink('out')], /"out" is defined twice/],
  [
    'an unknown output',
    [source('in', ['out', 'ouy']), sink('out')],
    /unknown node "ouy".*did you mean "out"/,
  ],
  ['an output listed twice', [source('in', ['out', 'out']), sink('out')], /lists "out" twice/],
  ['rows sent to a source', [source('in', ['b']), source('b', ['out']), sink('out')], /which is a source/],
  [
    'a sink with outputs',
    [source('in', ['a']), sink('a', { outputs: ['b'] }), sink('b')],
    /cannot have outputs/,
  ],
  ['a source with no outputs', [source('in', [])], /source with no outputs/],
  ['a sink that nothing feeds', [sink('out')], /no node lists/],
  ['a cycle', [source('in', ['a']), step('a', ['b']), step('b', ['a'])], /cycle: "a" → "b" → "a"/],
  ['two paths from a stream', diamond(true), /two paths/],
  ['after an unknown node', two({ after: ['nowhere'] }), /unknown node "nowhere" in after/],
  ['after its own branch', two({ after: ['x'] }), /own branch/],
  ['after an endless branch', two({ after: ['y'] }, { streaming: true }), /only with --once/],
  ['branches after each other', two({ after: ['y'] }, { after: ['a'] }), /wait for each other/],
])('refuses %s', (_, nodes, message) => {
  expect(graphProblems(nodes).map((problem) => problem.message)).toEqual([expect.stringMatching(message)]);
});

test('accepts two paths from a batch source, and after a stream that will end', () => {
  expect(graphProblems(diamond(false))).toEqual([]);
  expect(graphProblems(two({ after: ['y'] }, { streaming: true }), { once: true })).toEqual([]);
});

test('counts the paths of forty diamonds without walking them', () => {
  const steps = Array.from({ length: 40 }, (_, level) =>
    ['l', 'r'].map((side) =>
      step(`${side}${level}`, level < 39 ? [`l${level + 1}`, `r${level + 1}`] : ['out']),
    ),
  );
  const [problem] = graphProblems([source('in', ['l0', 'r0']), ...steps.flat(), sink('out')]);
  expect(problem.message).toMatch(/more than 1000 paths/);
});
