import { expect, fn } from 'storybook/test';
import { Alerts } from './Alerts';

export default { title: 'Pages/Alerts', component: Alerts, args: { onSave: fn() } };
export const Saves = {
  play: async ({ args, canvas, userEvent }) => {
    await userEvent.click(canvas.getByRole('button', { name: 'Save' }));
    await expect(args.onSave).toHaveBeenCalled();
  },
};
