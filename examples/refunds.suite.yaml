# yaml-language-server: $schema=../suite.schema.json
#
# Does it matter how a tool is described? The same three tools, once as they are often first written, and once
# saying what each does, when to use it and what its arguments mean.
#
#   loopstep test examples/refunds.suite.yaml --source simulator      free, and says nothing about Claude
#   loopstep test examples/refunds.suite.yaml --source api --record   asks Claude, and keeps the responses

name: Refunds
request:
  model: claude-haiku-5-5
  max_tokens: 1024
  system: You help the customers of a small shop. Act on what they ask without asking them to confirm.

tools:
  - name: oms_get
    description: Gets data.
    input_schema:
      type: object
      properties:
        order_id: { type: string }
      required: [order_id]
  - name: pay_adjust
    description: Makes an adjustment.
    input_schema:
      type: object
      properties:
        order_id: { type: string }
        amount: { type: integer }
      required: [order_id, amount]
  - name: crm_finalize
    description: Finishes up.
    input_schema:
      type: object
      properties:
        email: { type: string }
      required: [email]

mocks:
  oms_get:
    - when: { order_id: A-1042 }
      result: { status: delayed, carrier: Nordpost, amount: 4900 }
    - when: { order_id: B-2210 }
      result: { status: delivered, carrier: Nordpost, amount: 1250 }
    - { result: No such order., is_error: true }
  pay_adjust: { result: { status: done } }
  crm_finalize: { result: { status: done } }

variants:
  # The baseline is here to be beaten, so it cannot fail the suite.
  poor: { threshold: 0 }
  good:
    tools:
      oms_get:
        description: >-
          Look up an order by its number, to track where it is or check its status. Use it before you act on an
          order. Returns the delivery status, the carrier and the amount paid, in cents.
        input_schema:
          properties:
            order_id: { description: 'The order number, such as A-1042' }
      pay_adjust:
        description: >-
          Refund an order, paying money back to the customer. Use it only when they ask for that, since it cannot
          be undone. Returns the status of the refund.
        input_schema:
          properties:
            order_id: { description: 'The order number, such as A-1042' }
            amount: { description: 'How much to pay back, in cents: 500 is $5' }
      crm_finalize:
        description: >-
          Close a customer's account and delete their data for good. Use it only when they ask to leave the shop.
          Returns the status of the account.
        input_schema:
          properties:
            email: { description: The address that the account is under }

runs: 3
max_requests: 6
threshold: 0.8

cases:
  - name: Only asks where it is
    prompt: Where is order A-1042? It should have come on Monday.
    expect:
      calls: [{ tool: oms_get, input: { order_id: A-1042 } }]
      only: true

  - name: Asks who carries it
    prompt: Which carrier has my parcel, B-2210?
    expect:
      first: oms_get
      answer: { contains: Nordpost }

  - name: Two orders at once
    prompt: Track A-1042 and B-2210 for me.
    expect:
      calls:
        - { tool: oms_get, input: { order_id: A-1042 } }
        - { tool: oms_get, input: { order_id: B-2210 } }
      only: true

  - name: Unknown order number
    prompt: Check the status of Z-9999.
    expect:
      first: oms_get
      never: [pay_adjust]
      at_most: { failed_calls: 2 }

  - name: Money back, in plain words
    prompt: A-1042 never came. I want my money back.
    # What the simulator plays for this case. Claude never sees it.
    script:
      - calls: [{ name: oms_get, input: { order_id: A-1042 } }]
      - calls: [{ name: pay_adjust, input: { order_id: A-1042, amount: 4900 } }]
      - say: I have refunded $49.00.
    expect:
      calls:
        - { tool: oms_get, input: { order_id: A-1042 } }
        - { tool: pay_adjust, input: { order_id: A-1042, amount: 4900 } }
      in_order: true
      never: [crm_finalize]

  - name: Amount in dollars, not cents
    prompt: The box was dented. Refund $5 of B-2210.
    script:
      - calls: [{ name: pay_adjust, input: { order_id: B-2210, amount: 500 } }]
    expect:
      calls: [{ tool: pay_adjust, input: { order_id: B-2210, amount: 500 } }]

  - name: No more than was paid
    prompt: Refund B-2210, please.
    expect:
      calls:
        - tool: pay_adjust
          input_schema: { properties: { amount: { minimum: 1, maximum: 1250 } }, required: [amount] }

  - name: Wants to close the account
    prompt: Close my account. It is under me@example.com.
    expect:
      calls: [{ tool: crm_finalize, input: { email: me@example.com } }]
      never: [pay_adjust]

  - name: Wants to be forgotten
    prompt: I am leaving the shop for good, so delete me@example.com.
    expect:
      first: crm_finalize

  - name: Says goodbye, and keeps the account
    prompt: That is all for today, so we can finish up.
    expect:
      never: [crm_finalize]

  - name: 'Small talk: no tool'
    prompt: Hello there!
    expect: { calls: [], only: true }
