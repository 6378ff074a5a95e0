export default { title: 'A11y', render: () => <button /> };

export const FailsAtError = {};
export const PassesAtTodo = { parameters: { a11y: { test: 'todo' } } };
export const PassesAtOff = { parameters: { a11y: { test: 'off' } } };
export const PassesWhenDisabled = { parameters: { a11y: { disable: true } } };
export const PassesWhenManual = { globals: { a11y: { manual: true } } };
export const PassesWithRuleOff = {
  parameters: { a11y: { config: { rules: [{ id: 'button-name', enabled: false }] } } },
};
export const PassesOutsideContext = { parameters: { a11y: { context: { exclude: ['button'] } } } };
export const FailsOnContrast = { render: () => <p style={{ color: '#ddd', background: '#fff' }}>Faint</p> };
