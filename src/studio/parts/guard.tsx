import { Component, type ReactNode } from "react";

/** Keeps a view that fails from taking the page with it. */
export class Guard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return (
      <p className="empty" role="alert">
        This cannot be shown ({error.message}). Your work is kept: choose another view, or undo and reload.
      </p>
    );
  }
}
