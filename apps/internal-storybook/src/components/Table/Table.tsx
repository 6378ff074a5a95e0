import type { Key, ReactNode } from 'react';

import './Table.css';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  align?: 'start' | 'end';
}

export interface TableProps<Row> {
  /** Says what the rows are. */
  caption: string;
  /** What to show of each row. */
  columns: Column<Row>[];
  /** The data, in the order shown. */
  rows: Row[];
  /** Shown in place of the rows when there are none. */
  emptyMessage?: string;
}

/** Rows of data under column headings. */
export function Table<Row extends { id: Key }>({
  caption,
  columns,
  rows,
  emptyMessage = 'Nothing here yet',
}: TableProps<Row>) {
  return (
    <table className="table">
      <caption>{caption}</caption>
      <thead>
        <tr>
          {columns.map(({ header, align }) => (
            <th key={header} scope="col" data-align={align}>
              {header}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.id}>
            {columns.map(({ header, cell, align }) => (
              <td key={header} data-align={align}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
        {rows.length === 0 && (
          <tr>
            <td colSpan={columns.length}>{emptyMessage}</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
