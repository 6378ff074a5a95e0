import { useId, useState, type KeyboardEvent, type ReactNode } from 'react';

import './Tabs.css';

export interface TabItem {
  id: string;
  label: string;
  content: ReactNode;
}

export interface TabsProps {
  /** Names the set of tabs for screen readers. */
  label: string;
  /** The tabs, in the order shown. */
  items: TabItem[];
  /** The id of the tab that starts open; the first by default. */
  defaultTab?: string;
  /** Called with the id of the newly opened tab. */
  onTabChange?: (id: string) => void;
}

const arrowSteps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** Splits a view into sections and shows one at a time. Arrow keys move between tabs. */
export function Tabs({ label, items, defaultTab, onTabChange }: TabsProps) {
  const prefix = useId();
  const [openId, setOpenId] = useState(defaultTab ?? items[0]?.id);
  const openIndex = items.findIndex((item) => item.id === openId);

  function open(id: string) {
    setOpenId(id);
    onTabChange?.(id);
    document.getElementById(prefix + id)?.focus();
  }

  function followArrow(event: KeyboardEvent) {
    const step = arrowSteps[event.key];
    if (step) open(items[(openIndex + step + items.length) % items.length].id);
  }

  return (
    <div className="tabs">
      <div role="tablist" aria-label={label}>
        {items.map((item) => (
          <button
            key={item.id}
            id={prefix + item.id}
            type="button"
            role="tab"
            aria-selected={item.id === openId}
            tabIndex={item.id === openId ? 0 : -1}
            onClick={() => open(item.id)}
            onKeyDown={followArrow}
          >
            {item.label}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={prefix + openId}>
        {items[openIndex]?.content}
      </div>
    </div>
  );
}
