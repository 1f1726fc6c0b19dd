import type { Exchange, Tree, TreeNode } from './tree';

/** The fields of a row that hold ids, each with the table that it refers to. */
type References<Row> = { readonly [Field in keyof Row]?: keyof Tree };

const OF_NODE: References<TreeNode> = {
  parent: 'nodes',
  message: 'messages',
  exchange: 'exchanges',
  twinOf: 'nodes',
};
const OF_EXCHANGE: References<Exchange> = {
  parent: 'nodes',
  setup: 'setups',
  previous: 'exchanges',
  reply: 'nodes',
};

/** Rows that are to join another tree, in which `idThere` gives the id of each row that they refer to. */
export function renumbered(page: Tree, idThere: (table: keyof Tree, id: number) => number): Tree {
  const moved = <Row extends object>(row: Row, references: References<Row>): Row => {
    const copy = { ...row } as Record<string, unknown>;
    for (const [field, table] of Object.entries(references) as [string, keyof Tree][]) {
      const id = copy[field];
      if (typeof id === 'number') copy[field] = idThere(table, id);
    }
    return copy as Row;
  };
  return {
    ...page,
    nodes: page.nodes.map((node) => moved(node, OF_NODE)),
    exchanges: page.exchanges.map((exchange) => moved(exchange, OF_EXCHANGE)),
  };
}
