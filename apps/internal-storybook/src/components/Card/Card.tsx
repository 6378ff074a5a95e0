import type { ReactNode } from 'react';

import './Card.css';

export interface CardProps {
  /** Lifts the card off the page with a shadow. */
  elevated?: boolean;
  /** `Card.Header`, `Card.Body` and `Card.Footer`. */
  children: ReactNode;
}

export interface CardHeaderProps {
  /** The card's heading. */
  title: string;
  /** One line under the heading. */
  description?: string;
}

function CardRoot({ elevated = false, children }: CardProps) {
  return (
    <div className="card" data-elevated={elevated}>
      {children}
    </div>
  );
}

/** Names the card. */
function CardHeader({ title, description }: CardHeaderProps) {
  return (
    <div className="card-header">
      <h2>{title}</h2>
      {description && <p>{description}</p>}
    </div>
  );
}

/** The card's content. */
function CardBody({ children }: { children: ReactNode }) {
  return <div className="card-body">{children}</div>;
}

/** The card's actions, aligned to the end. */
function CardFooter({ children }: { children: ReactNode }) {
  return <div className="card-footer">{children}</div>;
}

/** A panel that groups related content and its actions. */
export const Card = Object.assign(CardRoot, { Header: CardHeader, Body: CardBody, Footer: CardFooter });
