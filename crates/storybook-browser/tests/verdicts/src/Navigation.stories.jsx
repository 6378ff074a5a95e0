import { expect } from 'storybook/test';

export default { title: 'Navigation', render: () => <p>Hello</p> };

const pause = () => new Promise((resolve) => setTimeout(resolve, 500));
const clicks =
  (role) =>
  async ({ canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole(role));
    await pause();
  };

export const PassesWithinThePage = {
  play: async () => {
    location.hash = 'details';
    const address = new URL(location);
    address.searchParams.set('step', '2');
    history.pushState(null, '', address);
    await expect(location.search).toContain('step=2');
  },
};
export const PassesOnAHandledLink = {
  render: () => (
    <a href="/elsewhere" onClick={(event) => event.preventDefault()}>
      Elsewhere
    </a>
  ),
  play: clicks('link'),
};
export const PassesOnAnAnchorOfItsOwnPage = {
  render: () => (
    <a href="#more" target="_self">
      More
    </a>
  ),
  play: clicks('link'),
};
export const FailsOnAnAnchorAimedAtStorybook = { render: () => <a href="#less">Less</a>, play: clicks('link') };
export const FailsByLeaving = {
  play: async () => {
    location.assign('/elsewhere');
    await pause();
  },
};
export const FailsByFollowingALink = { render: () => <a href="/away">Away</a>, play: clicks('link') };
export const FailsBySubmitting = {
  render: () => (
    <form action="/submitted">
      <button>Send</button>
    </form>
  ),
  play: clicks('button'),
};
